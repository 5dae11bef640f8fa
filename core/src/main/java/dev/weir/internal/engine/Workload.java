package dev.weir.internal.engine;

/**
 * What a pool's work has lately cost. A <em>job</em> is a new task together with all its follow-ups.
 *
 * @param seen the totals at the last reading
 * @param runNanos how long a task runs
 * @param followUpShare the share of the tasks that are follow-ups
 */
record Workload(Totals seen, Mean runNanos, Mean followUpShare) {

    static final Workload UNKNOWN = new Workload(new Totals(0, 0, 0, 0), new Mean(0, 0), new Mean(0, 0));

    /** Fewer runs than this say nothing about the pool's pace. */
    private static final int EVIDENCE = 16;

    // In tasks for each thread. Run times change from second to second. The shape of jobs hardly does, and a short
    // memory would take the start of a burst, whose follow-ups have yet to come, for a change of shape.
    private static final int RUN_MEMORY = 16;
    private static final int SHAPE_MEMORY = 128;

    /** So that one endless chain of stages does not make every later job look endless. */
    private static final int MOST_TASKS_PER_JOB = 32;

    Workload after(Totals now, int threads) {
        return new Workload(
                now,
                runNanos.plus(now.runNanos - seen.runNanos, now.runs - seen.runs, RUN_MEMORY * threads),
                followUpShare.plus(
                        (double) (now.followUps - seen.followUps),
                        now.admitted - seen.admitted,
                        SHAPE_MEMORY * threads));
    }

    /** Zero until there is evidence. */
    double nanosPerTask() {
        return seen.runs < EVIDENCE ? 0 : runNanos.value;
    }

    double nanosPerJob() {
        return nanosPerTask() / Math.max(1 - followUpShare.value, 1.0 / MOST_TASKS_PER_JOB);
    }

    boolean hasFollowUps() {
        return followUpShare.value > 0.05;
    }

    /** Counts since the pool was built. */
    record Totals(long runs, double runNanos, long admitted, long followUps) {}

    /** A mean of about the last {@code memory} samples, which arrive in batches of any size. */
    record Mean(double value, double weight) {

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
