package dev.weir.internal.kernel;

import dev.weir.internal.task.Call;
import dev.weir.internal.task.Task;
import dev.weir.internal.worker.WorkerState;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Threads beyond the pool's maximum, which run queued tasks while workers are blocked waiting for those tasks. */
public final class CompensationThreads {

    private final WorkerPool workers;

    CompensationThreads(WorkerPool workers) {
        this.workers = workers;
    }

    /**
     * Starts a thread that runs each of the tasks which is still wanted and still queued, or throws.
     *
     * @param mayPassCap whether a task may run although its cap is reached
     * @param beforeEach runs once a task is sure to run here
     * @param onEnd runs once the thread is no longer the pool's; or, if it has met a call and left that to its caller, as that ends
     * @param afterwards follows that, and never on a caller's thread
     */
    public void start(
            Iterable<Task> tasks,
            BooleanSupplier wanted,
            Predicate<Task> mayPassCap,
            Runnable beforeEach,
            Runnable onEnd,
            Runnable afterwards) {
        workers.source.startCompensation(() -> {
            Call call = null;
            try {
                call = runAll(tasks, wanted, mayPassCap, beforeEach);
            } finally {
                if (call == null || !workers.grants.tryGrant(call, () -> endLoan(onEnd, afterwards))) {
                    onEnd.run();
                    afterwards.run();
                }
            }
        });
    }

    /** The caller has held no permit of its own. The loan ends before it goes on, or the next wait would take it for still running. */
    private void endLoan(Runnable onEnd, Runnable afterwards) {
        onEnd.run();
        workers.grants.dispatch();
        workers.view.pool().background().execute(afterwards);
    }

    /** Stops at a call, and returns it. */
    private @Nullable Call runAll(
            Iterable<Task> tasks, BooleanSupplier wanted, Predicate<Task> mayPassCap, Runnable beforeEach) {
        WorkerState worker = workers.register();
        try {
            for (Task task : tasks) {
                // Races with another such thread, and with a free worker. Whoever takes the task out runs it.
                if (wanted.getAsBoolean()
                        && !workers.view.isPaused()
                        && workers.queue.take(task, mayPassCap.test(task))) {
                    try {
                        beforeEach.run();
                    } finally {
                        run(task, worker);
                    }
                    if (task instanceof Call call) {
                        return call;
                    }
                }
            }
            return null;
        } finally {
            workers.unregister(worker);
        }
    }

    private void run(Task task, WorkerState worker) {
        Task next = task instanceof Call ? null : workers.items.run(task, worker);
        if (next != null) {
            workers.enqueueReady(next);
        }
    }
}
