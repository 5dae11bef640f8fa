package dev.weir.internal.kernel;

import dev.weir.internal.task.Task;
import dev.weir.internal.worker.WorkerContext;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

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
     * @param afterwards runs once the thread is no longer the pool's
     */
    public void start(
            Iterable<Task> tasks,
            BooleanSupplier wanted,
            Predicate<Task> mayPassCap,
            Runnable beforeEach,
            Runnable afterwards) {
        workers.source.startCompensation(() -> {
            try {
                runAll(tasks, wanted, mayPassCap, beforeEach);
            } finally {
                afterwards.run();
            }
        });
    }

    private void runAll(Iterable<Task> tasks, BooleanSupplier wanted, Predicate<Task> mayPassCap, Runnable beforeEach) {
        WorkerContext worker = workers.register();
        try {
            for (Task task : tasks) {
                // Races with another such thread and with a worker that has come free: whoever takes the task out runs
                // it.
                if (wanted.getAsBoolean()
                        && !workers.view.isPaused()
                        && workers.queue.take(task, mayPassCap.test(task))) {
                    try {
                        beforeEach.run();
                    } finally {
                        run(task, worker);
                    }
                }
            }
        } finally {
            workers.unregister(worker);
        }
    }

    private void run(Task task, WorkerContext worker) {
        Task next = workers.items.run(task, worker);
        if (next != null) {
            workers.enqueueReady(next);
        }
    }
}
