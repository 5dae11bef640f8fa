package dev.weir.internal.kernel;

import dev.weir.Outcome;
import dev.weir.internal.task.DroppedTask;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;

/**
 * Ends a task that has waited past {@code queue-timeout} or its deadline. A thread asks before it starts one, and so may the
 * timer.
 */
public final class Expiry {

    private final PoolView view;

    Expiry(PoolView view) {
        this.view = view;
    }

    public boolean expireIfLate(Task task, long now) {
        if (now >= task.deadline()) {
            return expire(task, Rejections.DEADLINE_PASSED);
        }
        long limit = view.limits().queueTimeout();
        return task.since() != 0
                && now - task.since() >= limit
                && task.wasAdmitted()
                && expire(task, "it waited past its queue-timeout of " + Clock.format(limit));
    }

    /** Tells whether the task was still waiting. */
    public boolean expire(Task task, String cause) {
        var reason = Rejections.dropped(view, cause);
        view.pool().callbacks().beginWork();
        try {
            DroppedTask expired = task.isDroppable() ? DroppedTask.of(task, Outcome.EXPIRED) : null;
            if (expired != null) {
                expired.end(reason);
            }
            return expired != null;
        } finally {
            view.pool().callbacks().endWork();
        }
    }
}
