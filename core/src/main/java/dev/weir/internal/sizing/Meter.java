package dev.weir.internal.sizing;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Collects a pool's periods into measurements of its throughput under one limit. */
final class Meter {

    /** More precision is not worth a longer measurement. */
    private static final long LONG_ENOUGH = TimeUnit.SECONDS.toNanos(1);

    /** A measurement is overdue after this long, once it has also taken several times as long as it should. */
    private static final double OVERDUE = (double) TimeUnit.MILLISECONDS.toNanos(1500);

    private static final int TIMES_OVERDUE = 5;

    /** Everything since the last measurement or change of the limit. */
    private Period unmeasured = Period.NONE;

    /** The part of that which counts. It begins once the threads have followed the limit, and this many tasks have ended. */
    private Period window = Period.NONE;

    private long runsToSkip = 1;

    // From the last window.
    private double busy;
    private double expectedNanos;

    Period unmeasured() {
        return unmeasured;
    }

    /** Tasks go on ending at the old rate for a while: for one run time after a raise, and for at least half of one after a cut. */
    void restart(int oldLimit, int newLimit) {
        long running = Math.min(oldLimit, Math.round(window.nanos() > 0 ? window.busy() : busy));
        if (newLimit != oldLimit) {
            runsToSkip = newLimit > oldLimit ? running : Math.max(running - newLimit, running / 2);
        }
        window = unmeasured = Period.NONE;
    }

    /** @param mayBegin false while more tasks run than a trial allows */
    void add(Period latest, boolean mayBegin) {
        unmeasured = unmeasured.plus(latest);
        if (runsToSkip > 0) {
            runsToSkip -= latest.runs().count();
        } else if (mayBegin || window.nanos() > 0) {
            window = window.plus(latest);
        }
    }

    /** The window so far, if enough tasks have succeeded in it to say anything. */
    @Nullable
    Period peek() {
        return window.hasEnoughSuccesses() ? window : null;
    }

    /** Ends the window if it has this precision or is long enough. Returns it, unless it cannot be trusted. */
    @Nullable
    Period take(double precision) {
        Period ended = peek();
        if (ended == null || (ended.error() > precision && ended.nanos() < LONG_ENOUGH)) {
            return null;
        }
        endWindow();
        if (!ended.isRepresentative()) {
            return null;
        }
        unmeasured = Period.NONE;
        return ended;
    }

    /** For a window that holds a change of the workload. */
    void discard() {
        endWindow();
        unmeasured = Period.NONE;
    }

    private void endWindow() {
        busy = window.busy();
        expectedNanos = window.successesNeeded() / window.throughput();
        window = Period.NONE;
    }

    boolean isOverdue() {
        double runNanos = window.runs().nanos() / Math.max(1, window.runs().count());
        return peek() == null
                && unmeasured.nanos() > Math.max(OVERDUE, TIMES_OVERDUE * Math.max(expectedNanos, runNanos));
    }
}
