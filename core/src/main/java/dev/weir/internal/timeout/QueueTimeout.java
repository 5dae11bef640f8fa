package dev.weir.internal.timeout;

import dev.weir.internal.kernel.Backlog;
import dev.weir.internal.kernel.Expiry;
import dev.weir.internal.kernel.Limits;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.TimerTask;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Expires waiting tasks on time, even while every worker is stuck. There is no timer for each task: all have the same
 * limit and wait in order, so only the front of each list is looked at. A worker checks again before it starts a task.
 */
public final class QueueTimeout implements TimerTask {

    /** Sweeps are at least this far apart, so that a high rate of expiries costs few of them. */
    static final long PAUSE = 2_000_000;

    private final PoolView view;
    private final Expiry expiry;
    private final Backlog keyed;
    private long lastSweep = -PAUSE;

    /** {@code keyed} has to show the queued task of each key as well: it joined the queue later than it began to wait. */
    public QueueTimeout(PoolView view, Expiry expiry, Backlog keyed) {
        this.view = view;
        this.expiry = expiry;
        this.keyed = keyed;
    }

    @Override
    public long run(long now) {
        Limits limits = view.limits();
        if (limits.queueTimeout() == Clock.NEVER || !view.isWorking()) {
            return Clock.NEVER;
        }
        if (now < lastSweep + PAUSE) {
            return lastSweep + PAUSE;
        }
        lastSweep = now;
        var sweep = new Sweep(now, limits);
        keyed.visit(sweep);
        view.visitQueued(item -> !(item instanceof Task task) || sweep.test(task));
        sweep.overdue.forEach(task -> expiry.expireIfLate(task, now));
        return Math.max(sweep.next, now + PAUSE);
    }

    /** A round of 100,000 tasks or virtual threads takes a while, so rounds are spaced by what they cost. */
    static long nextRound(long began) {
        long done = Clock.now();
        return done + Math.max(PAUSE, done - began);
    }

    private static final class Sweep implements Predicate<Task> {

        private final List<Task> overdue = new ArrayList<>();
        private final long now;
        private final long limit;
        private long next;

        Sweep(long now, Limits limits) {
            this.now = now;
            this.limit = limits.queueTimeout();
            this.next = now + limits.horizon();
        }

        @Override
        public boolean test(Task task) {
            if (task.since() == 0 || !task.isWaiting()) {
                return true;
            }
            if (now - task.since() >= limit) {
                return overdue.add(task);
            }
            next = Math.min(next, task.since() + limit);
            return false;
        }
    }
}
