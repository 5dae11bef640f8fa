package dev.weir.internal.kernel;

import dev.weir.Outcome;
import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.PoolServices;
import dev.weir.internal.task.Task;
import dev.weir.internal.task.TaskRun;
import dev.weir.internal.time.Clock;
import dev.weir.internal.util.Memory;
import dev.weir.internal.worker.WorkerState;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** Runs what a worker has taken from the queue, and leaves the thread clean. */
final class ItemRunner {

    private final PoolServices pool;
    private final RunState runState;
    private final Expiry expiry;

    ItemRunner(PoolServices pool, RunState runState, Expiry expiry) {
        this.pool = pool;
        this.runState = runState;
        this.expiry = expiry;
    }

    /** Returns a task that was waiting for this item, which the caller has to run or queue. */
    @Nullable
    Task run(Object item, WorkerState worker) {
        // Races with shutdownNow, which sets its flag and then interrupts: clearing first loses neither.
        worker.clearInterrupt();
        if (runState.isStopping()) {
            worker.thread().interrupt();
        }
        Task next = runOnce(item, worker);
        try {
            worker.resetThread();
        } catch (OutOfMemoryError e) {
            MDC.clear(); // It could not even be looked at.
        }
        return next != null ? next : (Task) worker.pendingStages().takeNextTask();
    }

    /** Memory can run out only before an item starts, and a task cannot start twice. */
    private @Nullable Task runOnce(Object item, WorkerState worker) {
        Label label;
        for (int attempt = 1; ; attempt++) {
            try {
                if (item instanceof Task task) {
                    long now = task.isTimed() ? Clock.now() : 0;
                    return now != 0 && expiry.expireIfLate(task, now) ? null : TaskRun.run(task, worker, now);
                }
                label = worker.labelOf((Runnable) item, pool.statistics());
                break;
            } catch (OutOfMemoryError e) {
                Memory.await(attempt, e);
            }
        }
        runBare((Runnable) item, label, worker);
        return null;
    }

    private void runBare(Runnable bare, Label label, WorkerState worker) {
        worker.begin(bare);
        Outcome outcome = Outcome.SUCCEEDED;
        try {
            bare.run();
        } catch (Throwable thrown) {
            outcome = worker.wasInterrupted()
                    ? Outcome.CANCELLED
                    : pool.judge(label, CapturedContext.EMPTY, thrown, false);
        }
        outcome = worker.wasInterrupted() ? Outcome.CANCELLED : outcome;
        worker.end();
        worker.count(label, outcome);
        runState.freeSlot();
    }
}
