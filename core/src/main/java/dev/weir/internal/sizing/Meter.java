package dev.weir.internal.sizing;

import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Collects a pool's periods into measurements of its throughput under one limit. */
final class Meter {

    /** A measurement is overdue after this long, once it has also taken several times as long as it should. */
    static final long OVERDUE = TimeUnit.MILLISECONDS.toNanos(1500);

    private static final long OVERDUE_IF_LATE = TimeUnit.MILLISECONDS.toNanos(300);

    /** Many threads that finish little may be overloading the downstream, which a raise would make worse. */
    private static final long OVERDUE_IF_AMPLE = TimeUnit.SECONDS.toNanos(4);

    private static final int TIMES_OVERDUE = 4;
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    /** Everything since the last measurement or change of the limit. */
    private Period unmeasured = Period.NONE;

    /** The part of that which counts. After a change it begins one run time late, since tasks go on ending at the old rate. */
    private Period window = Period.NONE;

    private boolean begun;
    private double mostBusy;

    /** See {@link Period}. */
    private double ownVariation = Double.NaN;

    Period unmeasured() {
        return unmeasured;
    }

    /** For a new limit. */
    void restart() {
        next();
        begun = false;
        mostBusy = 0;
    }

    /** Begins the next measurement under the same limit. */
    void next() {
        window = unmeasured = Period.NONE;
    }

    void noteBelowKnee(Period measured) {
        ownVariation = measured.runs().variation();
    }

    void forgetKnee() {
        ownVariation = Double.NaN;
    }

    void add(Period latest) {
        unmeasured = unmeasured.plus(latest);
        if (!begun) {
            mostBusy = Math.max(mostBusy, latest.busy());
            Runs ended = unmeasured.runs();
            begun = ended.count() >= Math.max(1, mostBusy)
                    && unmeasured.nanos() >= Math.min((double) SECOND, ended.weightedMean());
        } else if (window.nanos() >= SECOND && window.hasEnoughSuccesses() && !window.isRepresentative()) {
            window = latest;
        } else {
            window = window.plus(latest);
        }
    }

    /** The measurement so far, if it can be trusted. */
    @Nullable
    Period read() {
        return window.hasEnoughSuccesses() && window.isRepresentative() ? window.with(ownVariation) : null;
    }

    /**
     * Whether a measurement takes several times too long, or a few threads finish several times less than they did.
     *
     * @param evidence what the pool finished when its limit was found. A later and lower rate must not earn it more time, or a
     *     limit that is far too low would take the longest to leave.
     * @param late whether tasks are coming late, so that a collapse of the throughput must not wait
     */
    boolean isOverdue(Period evidence, boolean late) {
        long succeeded = unmeasured.runs().succeeded();
        double due = evidence.nanos() == 0 ? 0 : evidence.rate() * unmeasured.nanos();
        boolean collapsed = succeeded < due / TIMES_OVERDUE && due >= 2 * Period.LEAST_SUCCESSES;
        boolean ample = evidence.busy() >= Period.AMPLE_THREADS && succeeded > 0;
        boolean urgent = late && (collapsed || succeeded < Period.LEAST_SUCCESSES);
        boolean slow = read() == null && unmeasured.nanos() > TIMES_OVERDUE * evidence.nanosToMeasure();
        return unmeasured.nanos() > (urgent ? OVERDUE_IF_LATE : ample ? OVERDUE_IF_AMPLE : OVERDUE)
                && (slow || (collapsed && !ample));
    }
}
