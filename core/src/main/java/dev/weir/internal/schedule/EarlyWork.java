package dev.weir.internal.schedule;

import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.task.Task;
import dev.weir.internal.worker.LateWork;
import dev.weir.internal.worker.WorkerState;

/**
 * One search of a pool for work that is not {@link LateWork}. It does not wait for the pool to be at rest, which late work
 * could prevent. A task that blocks is always found, and that is the one which may need a timer.
 */
public final class EarlyWork {

    private boolean found;
    private long lateRunnable;

    private EarlyWork() {}

    public static boolean isAbsent(PoolView view) {
        return !new EarlyWork().isIn(view);
    }

    private boolean isIn(PoolView view) {
        long runnable = view.runnable();
        for (WorkerState worker : view.workers()) {
            if (worker.lateWork() == null) {
                found |= worker.isActive();
            } else if (worker.item() != null) {
                lateRunnable++;
            }
        }
        view.visitQueued(item -> {
            lateRunnable++;
            return checkLate(item);
        });
        // A task on its way from the queue to a worker shows only in the count.
        if (found || runnable > lateRunnable || !view.pool().callbacks().isIdle()) {
            return true;
        }
        view.visitDeferred(this::checkLate);
        return found;
    }

    /** Tells whether to go on. */
    private boolean checkLate(Object item) {
        found |= !(item instanceof Task task) || task.lateWork() == null;
        return !found;
    }
}
