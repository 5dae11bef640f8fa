package dev.weir.internal.fair;

import java.util.concurrent.TimeUnit;

/**
 * Keeps threads free for the groups that have yet to ask, since a running task cannot be stopped to make room. It is the rule of
 * dynamic thresholds (Choudhury and Hahne):
 *
 * <blockquote>A flow may start a task if it has none running, or while {@code running < α × free}.</blockquote>
 *
 * So a flow that is alone gets {@code α / (1 + α)} of the threads, and the more the others use, the less it gets. The last eighth of a shared
 * pool is only for flows that are quick and hold at most a quarter of it.
 */
final class Threshold {

    /** For a flow that may be hanging, in a shared pool: half of it. */
    private static final int STALLED_ALPHA = 1;

    /** For tasks that are slow or not yet known: three quarters of the pool. */
    private static final int SLOW_ALPHA = 3;

    /** For tasks that give their threads back soon: over nine tenths. */
    private static final int QUICK_ALPHA = 11;

    private static final double MEAN_OVER = TimeUnit.MILLISECONDS.toNanos(500);

    /** The pool counts as shared for this long after it has run tasks of two flows. */
    private static final long SHARED_FOR = TimeUnit.MINUTES.toNanos(1);

    /** What counts as quick in a pool that is not shared. Only the first tasks of a new flow can wait that long. */
    private static final double QUICK_ALONE = TimeUnit.MILLISECONDS.toNanos(500);

    /** A smaller pool cannot spare a thread. */
    private static final int MIN_SIZE = 5;

    /** How many the pool has now. */
    int threads = 1;

    private boolean enabled;
    private int running;
    private double meanRunning;
    private long changedAt;
    private long sharedUntil;

    /** Of the flow that last started or ended a task, whose key must not be kept. 0 before the first. */
    private int lastHash;

    void resize(int available, int maxSize, boolean hasGroups) {
        meanRunning *= Math.min(1, (double) available / threads);
        threads = available;
        enabled = hasGroups && maxSize >= MIN_SIZE;
    }

    boolean allows(Flow flow, long now) {
        if (!applies(now) || flow.running == 0) {
            return true;
        }
        boolean quick = isQuick(flow, now);
        // The rule alone would leave the rest to a second and a third flow that hang, now or later.
        boolean mayTakeLastEighth = quick && (4 * flow.running <= threads || now >= sharedUntil);
        int alpha = now < sharedUntil && flow.isStalled(now) ? STALLED_ALPHA : alpha(quick);
        return flow.running < alpha * free(now) && (mayTakeLastEighth || canSpareThread(now));
    }

    /** A pool that has yet to grow would lose too much for a group that is alone. */
    private boolean applies(long now) {
        return enabled && (threads >= MIN_SIZE || now < sharedUntil);
    }

    /** Whether more than the last eighth is free. */
    boolean canSpareThread(long now) {
        return free(now) > lastEighth();
    }

    private int lastEighth() {
        return (threads + 7) / 8;
    }

    /** Whether its tasks have proved quick, and the running ones do not say otherwise. */
    boolean isQuick(Flow flow, long now) {
        return flow.runsSeen > 0 && isQuick(flow.meanRun, now) && !flow.isOverdue(now);
    }

    boolean isQuick(double runNanos, long now) {
        return runNanos <= (now < sharedUntil ? Flow.QUICK : QUICK_ALONE);
    }

    /**
     * Whether a task that its parent may be waiting for can start regardless. Each depth gets one thread, so joins finish. It gets
     * one more for each such task that has finished, up to half of what is free, so children that hang take hardly any. The last eighth is only for a flow that
     * is seen to wait, since a task may also submit its successor and then go on working.
     *
     * @param inTurn whether no other flow is to be served before its own
     */
    boolean exempts(FlowQueue queue, boolean inTurn, long now) {
        boolean deepest = queue.depth > queue.flow.deepestExempt();
        boolean proved =
                inTurn && queue.depth > 0 && queue.exemptRunning < Math.min(queue.exemptFinished + 1.0, free(now));
        return (deepest || proved) && (queue.flow.hasParkedTask || canSpareThread(now));
    }

    /** How many of some threads a flow gets if it divides them evenly with this many others that have a backlog. */
    double share(double available, double others, boolean quick, long now) {
        return applies(now)
                ? Math.min(available / (1 + others + 1.0 / alpha(quick)), available - (quick ? 0 : lastEighth()))
                : available / (1 + others);
    }

    private static int alpha(boolean quick) {
        return quick ? QUICK_ALPHA : SLOW_ALPHA;
    }

    /** The lesser of now and lately. Otherwise slow tasks would take a thread in each pause of the quick ones. */
    private double free(long now) {
        return threads - Math.max(running, mean(now));
    }

    /** Tasks beyond a limit that was lowered are not counted, or they would keep threads idle after they had ended. */
    private double mean(long now) {
        double weight = running > threads ? 0 : Math.min(1, (now - changedAt) / MEAN_OVER);
        return meanRunning + (running - meanRunning) * weight;
    }

    /** Counts a task that starts or stops. */
    void countRunning(Flow flow, int change, long now) {
        meanRunning = mean(now);
        changedAt = now;
        running += change;
        if (flow.hash != lastHash) {
            sharedUntil = lastHash == 0 ? 0 : now + SHARED_FOR;
            lastHash = flow.hash;
        }
    }
}
