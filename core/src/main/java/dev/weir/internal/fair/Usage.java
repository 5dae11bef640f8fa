package dev.weir.internal.fair;

import java.util.concurrent.TimeUnit;

/** The thread time that a flow or a priority class has had, in nanoseconds over its weight. */
abstract class Usage {

    /** Each running task is expected to go on for this long. Without that, slow tasks would take threads in bursts. */
    private static final double LOOKAHEAD = TimeUnit.SECONDS.toNanos(1);

    final int weight;

    int running;
    int queued;

    /** Up to {@link #changedAt}. Since then the running tasks have added to it. */
    private double used;

    private long changedAt;

    Usage(int weight) {
        this.weight = weight;
    }

    final double used(long now) {
        return used + (double) running * (now - changedAt) / weight;
    }

    /** Of those that wait, the one with the least of this is served next. It is constant while no task runs. */
    final double rank(long now) {
        return used(now) + running * LOOKAHEAD / weight;
    }

    /** When a task last started or stopped. */
    final long changedAt() {
        return changedAt;
    }

    /** Time without a backlog leaves neither credit nor debt: one that begins to wait starts level with the last one served. */
    final void countQueued(int change, double virtualTime, long now) {
        if (queued == 0) {
            used += virtualTime - used(now);
        }
        queued += change;
    }

    /**
     * Credit and debt are bounded, so that neither a long wait at a cap nor a long hang decides who runs long afterwards.
     *
     * @param ranFor the run time of the task that stops, all of which is owed
     */
    final void countRunning(int change, long ranFor, double virtualTime, int threads, long now) {
        double bound = 2 * threads * LOOKAHEAD / weight;
        used = Math.max(virtualTime - bound, Math.min(used(now), virtualTime + bound + (double) ranFor / weight));
        changedAt = now;
        running += change;
    }
}
