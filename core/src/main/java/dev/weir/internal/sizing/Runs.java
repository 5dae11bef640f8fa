package dev.weir.internal.sizing;

import dev.weir.Outcome;
import dev.weir.internal.stats.RunTotals;
import dev.weir.internal.stats.Statistics;

/**
 * The tasks that ended in some period.
 *
 * @param succeeded includes those that returned after their deadlines. An overload can make every run late, and a trial would then have
 *     nothing to count.
 * @param nanos the sum of their run times
 * @param squares the sum of the squares of those
 */
record Runs(long count, long succeeded, double nanos, double squares) {
    static final Runs NONE = new Runs(0, 0, 0, 0);

    /** All since the pool was built. */
    static Runs of(Statistics statistics) {
        RunTotals totals = statistics.runTotals();
        long succeeded =
                statistics.count(Outcome.SUCCEEDED) + statistics.lateReturns().sum();
        return new Runs(totals.count(), succeeded, totals.nanos(), totals.squares());
    }

    /** Tasks that took this long together, and are taken to be alike. */
    static Runs alike(long succeeded, long failed, double nanos) {
        long count = succeeded + failed;
        return count == 0 ? NONE : new Runs(count, succeeded, nanos, nanos * nanos / count);
    }

    Runs plus(Runs more) {
        return new Runs(count + more.count, succeeded + more.succeeded, nanos + more.nanos, squares + more.squares);
    }

    Runs minus(Runs earlier) {
        return new Runs(
                count - earlier.count, succeeded - earlier.succeeded, nanos - earlier.nanos, squares - earlier.squares);
    }

    double mean() {
        return count > 0 ? nanos / count : 0;
    }

    /** The variance of the run times, over the square of their mean. */
    double variation() {
        return nanos > 0 ? Math.max(0, squares * count / (nanos * nanos) - 1) : 0;
    }

    /** The run time of the task that a thread is found in. Long tasks weigh more in it than in the mean. */
    double weightedMean() {
        return nanos > 0 ? squares / nanos : 0;
    }

    double failureShare() {
        return count > succeeded ? 1 - (double) succeeded / count : 0;
    }
}
