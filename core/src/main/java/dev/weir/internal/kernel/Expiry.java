package dev.weir.internal.kernel;

import dev.weir.Outcome;
import dev.weir.internal.task.DroppedTask;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;

/** Ends a task that has waited past {@code queue-timeout}. A worker asks before it starts one, and so may the timer. */
public final class Expiry {

    private final PoolView view;

    Expiry(PoolView view) {
        this.view = view;
    }

    public boolean expireIfLate(Task task, long now) {
        long limit = view.limits().queueTimeout();
        if (task.since() == 0 || now - task.since() < limit || !task.isDroppable()) {
            return false;
        }
        var reason = Rejections.dropped(view, "it waited past its queue-timeout of " + Clock.format(limit));
        DroppedTask expired = DroppedTask.of(task, Outcome.EXPIRED);
        if (expired != null) {
            expired.end(reason);
        }
        return expired != null;
    }
}
