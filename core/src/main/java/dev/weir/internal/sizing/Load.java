package dev.weir.internal.sizing;

/**
 * Running totals of a pool's load. The difference of two is the load in between.
 *
 * @param offered how many tasks were submitted, whether or not they were accepted
 * @param followUps how many of those continued work that had been accepted
 */
record Load(long nanos, long offered, long followUps, long admitted, Runs runs) {

    private static final int MAX_TASKS_PER_JOB = 32;

    Load since(Load earlier) {
        return new Load(
                nanos - earlier.nanos,
                offered - earlier.offered,
                followUps - earlier.followUps,
                admitted - earlier.admitted,
                runs.minus(earlier.runs));
    }

    double meanRunSeconds() {
        return runs.nanos() / runs.count() / 1e9;
    }

    /** Tasks a second, counting the follow-ups that refused work would have brought. */
    double arrivalsPerSecond() {
        double tasksPerJob = Math.min(MAX_TASKS_PER_JOB, (double) admitted / Math.max(1, admitted - followUps));
        return Math.max((double) Math.max(offered, runs.count()), (offered - followUps) * tasksPerJob) / (nanos / 1e9);
    }
}
