package dev.weir.internal.sizing;

import java.util.Locale;
import java.util.concurrent.TimeUnit;

/**
 * What a pool did over some time. Periods add up. Times are in nanoseconds.
 *
 * @param runs the tasks that ended
 * @param busyNanos the time of the threads that count against the limit
 * @param joiningNanos the time of those that waited for the pool's own futures
 * @param heldNanos the time of the tasks that ran or waited for a thread
 * @param heldSquares the same, with the square of their number
 * @param backlogNanos for how long tasks waited for a thread
 * @param late whether a task was refused, or had waited for half of its queue timeout
 * @param shared whether sharing held tasks back, and so chose among them
 */
record Period(
        long nanos,
        Runs runs,
        double busyNanos,
        double joiningNanos,
        double heldNanos,
        double heldSquares,
        long backlogNanos,
        boolean late,
        boolean shared) {

    static final Period NONE = new Period(0, Runs.NONE, 0, 0, 0, 0, 0, false, false);

    private static final long SHORTEST = TimeUnit.MILLISECONDS.toNanos(100);
    private static final int LEAST_SUCCESSES = 12;

    /** Even half as many threads finish enough tasks for a measurement in one run time. */
    static final int AMPLE_THREADS = 2 * LEAST_SUCCESSES;

    /** Tasks that queue behind each other have alike run times, and yet their rate wanders. */
    private static final double LEAST_VARIATION = 0.05;

    /** In terms of {@link Runs#variation}. */
    private static final double LONG_TAIL = 2;

    /** One look at the pool, which stands for the time since the last. */
    static Period of(
            long nanos, Runs ended, int busy, int joining, long held, boolean backlog, boolean late, boolean shared) {
        double time = (double) nanos;
        return new Period(
                nanos,
                ended,
                busy * time,
                joining * time,
                held * time,
                held * time * held,
                backlog ? nanos : 0,
                late,
                shared);
    }

    Period plus(Period more) {
        return new Period(
                nanos + more.nanos,
                runs.plus(more.runs),
                busyNanos + more.busyNanos,
                joiningNanos + more.joiningNanos,
                heldNanos + more.heldNanos,
                heldSquares + more.heldSquares,
                backlogNanos + more.backlogNanos,
                late || more.late,
                shared || more.shared);
    }

    /** The mean number of threads that counted against the limit. */
    double busy() {
        return nanos == 0 ? 0 : busyNanos / nanos;
    }

    /** The mean number of tasks that ran or waited. */
    double held() {
        return heldNanos / nanos;
    }

    boolean hadBacklog() {
        return 2 * backlogNanos >= nanos;
    }

    /** Whether the number of tasks stayed within about a tenth. It does not in a burst, or when random arrivals are served. */
    boolean isSteady() {
        return heldSquares / nanos <= 1.01 * held() * held();
    }

    /** Successes in a nanosecond. */
    double throughput() {
        return (double) runs.succeeded() / nanos;
    }

    /** The standard error of the throughput, as a share of it. */
    double error() {
        return Math.sqrt((LEAST_VARIATION + runs.variation() + runs.failureShare()) / runs.succeeded());
    }

    /** More than the threads, since tasks that start together end together. */
    double successesNeeded() {
        return Math.max(LEAST_SUCCESSES, 1.25 * busy());
    }

    boolean canJudgeLargeCutSoon() {
        return busy() >= AMPLE_THREADS && runs.variation() < LONG_TAIL;
    }

    boolean hasEnoughSuccesses() {
        return nanos >= SHORTEST && busyNanos > 0 && runs.succeeded() >= successesNeeded();
    }

    /**
     * Whether the tasks that ended account for about all of the threads' time. They do not while run times change, when tasks
     * hang, or when a long task happens to end in a short period.
     */
    boolean isRepresentative() {
        double share = runs.nanos() / (busyNanos + joiningNanos);
        return share > 0.7 && share < 1.5;
    }

    /** Whether the throughputs differ by more than chance, and more than the tasks that may end together. */
    boolean differsFrom(Period earlier) {
        return earlier.nanos > 0
                && Math.abs(Math.log(throughput() / earlier.throughput()))
                        > 2.5 * Math.hypot(error(), earlier.error()) + busy() / runs.succeeded();
    }

    @Override
    public String toString() {
        long threads = Math.round(busy());
        return String.format(
                Locale.ROOT,
                "%d %s finished %.1f tasks/s",
                threads,
                threads == 1 ? "thread" : "threads",
                1e9 * throughput());
    }
}
