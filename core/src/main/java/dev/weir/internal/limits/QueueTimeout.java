package dev.weir.internal.limits;

import dev.weir.internal.engine.Backlog;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.engine.Tuning;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Chore;
import dev.weir.internal.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Expires waiting tasks on time, even while every worker is stuck. There is no timer for each task: all have the same
 * limit and wait in order, so only the front of each line is looked at. A worker checks again before it starts a task.
 */
public final class QueueTimeout implements Chore {

    /** Sweeps are at least this far apart, so that a flood of expiries costs few of them. */
    static final long PAUSE = 2_000_000;

    private final Engine engine;
    private final Backlog keyed;
    private long lastSweep = -PAUSE;

    public QueueTimeout(Engine engine, Backlog keyed) {
        this.engine = engine;
        this.keyed = keyed;
    }

    @Override
    public long attend(long now) {
        Tuning tuning = engine.tuning();
        if (tuning.queueTimeout() == Clock.NEVER || !engine.vitals().isWorking()) {
            return Clock.NEVER;
        }
        if (now < lastSweep + PAUSE) {
            return lastSweep + PAUSE;
        }
        lastSweep = now;
        var sweep = new Sweep(now, tuning);
        keyed.visit(sweep);
        engine.queue().visit(item -> !(item instanceof Task task) || sweep.test(task));
        sweep.overdue.forEach(task -> engine.expire(task, now));
        return Math.max(sweep.next, now + PAUSE);
    }

    private static final class Sweep implements Predicate<Task> {

        private final List<Task> overdue = new ArrayList<>();
        private final long now;
        private final long limit;
        private long next;

        Sweep(long now, Tuning tuning) {
            this.now = now;
            this.limit = tuning.queueTimeout();
            this.next = now + tuning.horizon();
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
