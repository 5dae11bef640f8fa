package dev.weir.internal.timeout;

import dev.weir.internal.task.Abort;
import dev.weir.internal.task.Task;

/** Logs that a running task has timed out, and fails its future. Either may block, so the timer leaves them to another thread. */
record TimedOut(Abort abort) implements Runnable {

    void send() {
        Task task = abort.task();
        if (task.canHaveCallbacks()) {
            task.pool().callbacks().execute(task.label().name(), this);
        } else {
            task.pool().background().execute(this);
        }
    }

    @Override
    public void run() {
        log();
        abort.run();
        abort.task().interruptOverdue(); // Only after run-timeout.
    }

    void log() {
        Task task = abort.task();
        task.pool().log().taskFailed(task.label().name(), abort.context().mdc(), abort.reason());
    }
}
