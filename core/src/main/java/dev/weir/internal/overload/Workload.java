package dev.weir.internal.overload;

import dev.weir.internal.stats.RunTotals;

/**
 * What a pool's work has lately cost. A <em>job</em> is a new task together with all its follow-ups.
 *
 * @param seen the totals at the last reading
 * @param runNanos how long a task runs
 * @param runSquares the mean square of that
 * @param shortRunNanos the same among the tasks that run no longer than their time limit
 * @param followUpShare the share of the tasks that are follow-ups
 */
record Workload(Totals seen, Mean runNanos, Mean runSquares, Mean shortRunNanos, Mean followUpShare) {

    static final Workload UNKNOWN = new Workload(
            new Totals(RunTotals.NONE, RunTotals.NONE, 0, 0),
            new Mean(0, 0),
            new Mean(0, 0),
            new Mean(0, 0),
            new Mean(0, 0));

    /** Fewer runs than this say nothing about the pool's pace. */
    private static final int EVIDENCE = 16;

    // In tasks for each thread. Run times change from second to second. The shape of jobs hardly does, and a short
    // memory would take the start of a burst, whose follow-ups have yet to come, for a change of shape.
    private static final int RUN_MEMORY = 16;
    private static final int SHAPE_MEMORY = 128;

    /** So that one endless chain of stages does not make every later job look endless. */
    private static final int MAX_TASKS_PER_JOB = 32;

    /** Over a lull of this many nanoseconds, run times lose about two thirds of their weight. */
    private static final double FADES_WITHIN = 2e9;

    /** They still stand until there are newer ones. */
    private static final double LEAST_KEPT = 1e-4;

    /** Lets the next runs outweigh those from before a lull. Bursts that are mostly refused bring too few runs to do that by number. */
    Workload afterLull(long nanos) {
        double kept = Math.max(LEAST_KEPT, Math.exp(-nanos / FADES_WITHIN));
        return new Workload(
                seen, runNanos.faded(kept), runSquares.faded(kept), shortRunNanos.faded(kept), followUpShare);
    }

    Workload after(Totals now, int threads) {
        return new Workload(
                now,
                runNanos.plus(now.runs, seen.runs, RUN_MEMORY * threads),
                runSquares.plus(
                        now.runs.squares() - seen.runs.squares(),
                        now.runs.count() - seen.runs.count(),
                        RUN_MEMORY * threads),
                shortRunNanos.plus(now.shortRuns, seen.shortRuns, RUN_MEMORY * threads),
                followUpShare.plus(
                        (double) (now.followUps - seen.followUps),
                        now.admitted - seen.admitted,
                        SHAPE_MEMORY * threads));
    }

    /** Has the next reading count the short runs from these totals. */
    Workload withShortRuns(RunTotals totals) {
        return new Workload(
                new Totals(seen.runs, totals, seen.admitted, seen.followUps),
                runNanos,
                runSquares,
                shortRunNanos,
                followUpShare);
    }

    /** Whether runs that outlast the time limit, as in an outage, make up much of the mean. */
    boolean hasOutliers() {
        return shortRunNanos.weight > 0 && runNanos.value > 2 * shortRunNanos.value;
    }

    /** An outage says nothing about the next backlog once the pool has been idle. If it goes on, new runs will show that. */
    Workload withoutOutliers() {
        return hasOutliers() ? new Workload(seen, shortRunNanos, runSquares, shortRunNanos, followUpShare) : this;
    }

    /** Zero until there is evidence. */
    double nanosPerTask() {
        return seen.runs.count() < EVIDENCE ? 0 : runNanos.value;
    }

    /** How many times the mean a long run takes: two standard deviations more, but at most double. */
    double longRunFactor() {
        double mean = Math.max(1, runNanos.value);
        double deviation = Math.sqrt(Math.max(0, runSquares.value - mean * mean));
        return Math.min(2, 1 + 2 * deviation / mean);
    }

    double tasksPerJob() {
        return 1 / Math.max(1 - followUpShare.value, 1.0 / MAX_TASKS_PER_JOB);
    }

    boolean hasFollowUps() {
        return followUpShare.value > 0.05;
    }

    /** Counts since the pool was built. */
    record Totals(RunTotals runs, RunTotals shortRuns, long admitted, long followUps) {}

    /** A mean of about the last {@code memory} samples, which arrive in batches of any size. */
    record Mean(double value, double weight) {

        Mean faded(double kept) {
            return new Mean(value, weight * kept);
        }

        Mean plus(RunTotals now, RunTotals before, int memory) {
            return plus(Math.max(0, now.nanos() - before.nanos()), now.count() - before.count(), memory);
        }

        Mean plus(double sum, long samples, int memory) {
            if (samples <= 0) {
                return this;
            }
            double kept = Math.exp(-(double) samples / memory);
            double added = 1 - kept;
            double total = weight * kept + added;
            return new Mean((value * weight * kept + sum / samples * added) / total, total);
        }
    }
}
