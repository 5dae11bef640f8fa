package dev.weir.internal.timeout;

import dev.weir.PoolTimeoutException;
import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.task.Task;
import dev.weir.internal.util.Memory;

/** Logs that a running task has timed out, and fails its future. Either may block, so the timer leaves them to another thread. */
record TimedOut(Task task, CapturedContext context, PoolTimeoutException timeout) implements Runnable {

    void send() {
        for (int attempt = 1; ; attempt++) {
            try {
                if (task.canHaveCallbacks()) {
                    task.pool().callbacks().execute(task.label().name(), this);
                } else {
                    task.pool().background().execute(this);
                }
                return;
            } catch (OutOfMemoryError e) {
                Memory.await(attempt, e);
            }
        }
    }

    @Override
    public void run() {
        log();
        task.abortIn(context, timeout);
        task.interruptOverdue(); // Only after run-timeout.
    }

    void log() {
        task.pool().log().taskFailed(task.label().name(), context.mdc(), timeout);
    }
}
