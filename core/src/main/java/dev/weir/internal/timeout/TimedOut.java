package dev.weir.internal.timeout;

import dev.weir.PoolTimeoutException;
import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.task.Task;

/** Logs that a running task has timed out, and fails its future. Either may block, so the timer leaves them to another thread. */
record TimedOut(Task task, CapturedContext context, PoolTimeoutException timeout, Runnable aborter)
        implements Runnable {

    TimedOut(Task task, CapturedContext context, PoolTimeoutException timeout) {
        this(task, context, timeout, task.aborter(context, timeout));
    }

    void send() {
        if (task.canHaveCallbacks()) {
            task.pool().callbacks().execute(task.label().name(), this);
        } else {
            task.pool().background().execute(this);
        }
    }

    @Override
    public void run() {
        log();
        aborter.run();
        task.interruptOverdue(); // Only after run-timeout.
    }

    void log() {
        task.pool().log().taskFailed(task.label().name(), context.mdc(), timeout);
    }
}
