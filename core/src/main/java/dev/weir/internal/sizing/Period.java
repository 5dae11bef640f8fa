package dev.weir.internal.sizing;

import dev.weir.internal.kernel.Limits;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/**
 * What a pool did over some time. Periods add up. Times are in nanoseconds.
 *
 * @param runs the tasks that ended
 * @param rateSquares the time, weighted by the square of the rate at each look
 * @param ownVariation the {@link Runs#variation} of the tasks below the knee; NaN if that has not been seen
 * @param busyNanos the time of the threads that count against the limit
 * @param joiningNanos the time of those that waited for the pool's own futures
 * @param heldNanos the time of the tasks that ran or waited for a thread
 * @param heldSquares the same, with the square of their number
 * @param growth by how much that number rose
 * @param backlogNanos for how long tasks waited for a thread
 * @param late whether a task was refused or expired, or had waited for half of the pool's queue timeout or deadline
 * @param shared whether sharing held tasks back, and so chose among them
 */
record Period(
        long nanos,
        Runs runs,
        double rateSquares,
        double ownVariation,
        double busyNanos,
        double joiningNanos,
        double heldNanos,
        double heldSquares,
        long growth,
        long backlogNanos,
        boolean late,
        boolean shared) {

    static final Period NONE = new Period(0, Runs.NONE, 0, Double.NaN, 0, 0, 0, 0, 0, 0, false, false);

    private static final long SHORTEST = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long LONGEST = TimeUnit.SECONDS.toNanos(8);
    static final int LEAST_SUCCESSES = 12;

    /** Even half as many threads finish enough tasks for a measurement in one run time. */
    static final int AMPLE_THREADS = 2 * LEAST_SUCCESSES;

    /** No rate is quite steady. */
    private static final double LEAST_VARIATION = 0.04;

    /** One look at the pool, which stands for the time since the last. */
    static Period of(
            long nanos,
            Runs ended,
            int busy,
            int joining,
            long held,
            long growth,
            boolean backlog,
            boolean late,
            boolean shared) {
        double time = (double) nanos;
        return new Period(
                nanos,
                ended,
                ended.succeeded() / time * ended.succeeded(),
                Double.NaN,
                busy * time,
                joining * time,
                held * time,
                held * time * held,
                growth,
                backlog ? nanos : 0,
                late,
                shared);
    }

    Period plus(Period more) {
        return plus(more, more.ownVariation);
    }

    Period with(double variation) {
        return plus(NONE, variation);
    }

    private Period plus(Period more, double variation) {
        return new Period(
                nanos + more.nanos,
                runs.plus(more.runs),
                rateSquares + more.rateSquares,
                variation,
                busyNanos + more.busyNanos,
                joiningNanos + more.joiningNanos,
                heldNanos + more.heldNanos,
                heldSquares + more.heldSquares,
                growth + more.growth,
                backlogNanos + more.backlogNanos,
                late || more.late,
                shared || more.shared);
    }

    // The load.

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

    /** Whether tasks neither waited nor piled up. */
    boolean keptUp() {
        return !hadBacklog() && 4 * growth < runs.count();
    }

    /** Whether most of the tasks that ended were not replaced, as after a burst. */
    boolean isDraining() {
        return -2 * growth > runs.count();
    }

    /** Whether the number of tasks stayed within about a tenth. It does not in a burst, or when random arrivals are served. */
    boolean isSteady() {
        double allowed = 0.1 * Math.min(1, nanos / (4 * runs.mean())); // It cannot move far within a run time.
        return heldSquares / nanos <= (1.0001 + allowed * allowed) * held() * held();
    }

    // The throughput, and how far it can be trusted.

    /** Successes in a nanosecond. */
    double rate() {
        return (double) runs.succeeded() / nanos;
    }

    /** The standard error of the rate, as a share of it. */
    double error() {
        return Math.hypot(chance(), unevenness());
    }

    /** The part of that which is due to the draw of the tasks. */
    double chance() {
        double variation = Math.max(runs.variation(), Double.isNaN(ownVariation) ? hiddenVariation() : ownVariation);
        return Math.sqrt((LEAST_VARIATION + variation + runs.failureShare()) / runs.succeeded());
    }

    /**
     * Tasks that queue behind each other have alike run times, however much their own work varies. That can vary about as many
     * times more as there are threads, but no more than the counts of the single looks do.
     */
    private double hiddenVariation() {
        double dispersion = (rateSquares / runs.succeeded() - rate()) * Limits.ADAPTIVE_TICK;
        return Math.min(0.7 * runs.variation() * busy(), dispersion);
    }

    /** The other part. Tasks that start together end together, so their count depends on just when the period ends. */
    private double unevenness() {
        double most = Math.min(0.5, runs.mean() / nanos);
        return 0.7 * Math.min(most, Math.abs(accounted() - 1)) / (1 + runs.variation());
    }

    /** The run times of the tasks that ended, as a share of the threads' time. */
    private double accounted() {
        return runs.nanos() / Math.max(1, busyNanos + joiningNanos);
    }

    /** Whether the tasks that ended had mostly run before this period, as after a hang. */
    boolean endsLongTasks() {
        return accounted() >= 1.5;
    }

    /** Whether they account for about all of the threads' time. They do not while run times change, or when tasks hang. */
    boolean isRepresentative() {
        return accounted() > 0.7 && !endsLongTasks();
    }

    private double successesNeeded() {
        return Math.max(LEAST_SUCCESSES, busy());
    }

    boolean hasEnoughSuccesses() {
        return nanos >= SHORTEST && busyNanos > 0 && runs.succeeded() >= successesNeeded();
    }

    /** How long a first measurement under a new limit takes at this rate. */
    double nanosToMeasure() {
        return nanos == 0 ? 0 : Math.max((busy() + successesNeeded()) / rate(), Math.min(1e9, runs.weightedMean()));
    }

    /** Whether the two can be added up to one measurement. */
    boolean isLike(Period later) {
        return nanos > 0
                && nanos < LONGEST
                && hadBacklog() == later.hadBacklog()
                && Math.abs(later.busy() - busy()) <= 0.1 * busy();
    }

    /** Whether the rates differ by more than chance. A change makes the run times vary, so the earlier ones say what chance can do. */
    boolean differsFrom(Period earlier) {
        if (earlier.nanos == 0) {
            return false;
        }
        double chance = Math.min(chance(), 1.2 * earlier.chance() * Math.sqrt((double) earlier.nanos / nanos));
        double error = Math.hypot(Math.hypot(chance, unevenness()), earlier.error());
        return Math.abs(Math.log(rate() / earlier.rate())) > 0.05 + 3 * error;
    }

    @Override
    public String toString() {
        long threads = Math.round(busy());
        return String.format(
                Locale.ROOT, "%d %s finished %.1f tasks/s", threads, threads == 1 ? "thread" : "threads", 1e9 * rate());
    }
}
