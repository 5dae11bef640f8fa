package dev.weir.internal.task;

import dev.weir.Outcome;
import dev.weir.internal.time.Clock;
import dev.weir.internal.worker.Scope;
import dev.weir.internal.worker.WorkerState;

/** The steps of {@link TaskRun} before and after the payload, so that simulated time can pass between them. */
public record SimulatedRun(Task task, WorkerState worker, long start) {

    /** Returns null if the task has been withdrawn. */
    public static SimulatedRun tryStart(Task task, WorkerState worker) {
        if (!task.tryStart(worker)) {
            return null;
        }
        long now = Clock.now();
        worker.readClock(now);
        if (task.weight > 0) {
            task.label().recordWait(now - task.since(), task.weight);
        }
        worker.begin(task);
        return new SimulatedRun(task, worker, now);
    }

    /** Does something as the task would, such as submitting a child. */
    public void act(Runnable action) {
        worker.attach();
        Scope outer = task.dispatcher().scopeFrom(task.context().scope()).enter();
        try {
            action.run();
        } finally {
            outer.enter();
            worker.detach();
        }
    }

    public void finish(boolean succeeded) {
        boolean late = task.stopRunning() == TaskState.PAST_DEADLINE;
        if (task.weight > 0) {
            task.label().recordRun(Clock.now() - start, succeeded && !late ? task.weight : -task.weight);
        }
        worker.end();
        if (!late) {
            worker.count(task.label(), succeeded ? Outcome.SUCCEEDED : Outcome.FAILED);
        } else if (succeeded) {
            task.pool().statistics().lateReturns().increment();
        }
        task.dispatcher().finished(task);
        task.dispatcher().next(task, false);
    }
}
