package dev.weir.internal.timeout;

import dev.weir.PoolTimeoutException;
import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.task.Task;
import dev.weir.internal.util.Memory;
import java.util.function.Consumer;

/** Logs that a running task has timed out, and fails its future. Either may block, so the timer leaves them to another thread. */
final class TimedOut implements Runnable {

    private static final Consumer<TimedOut> SEND = TimedOut::trySend;

    private final Task task;
    private final CapturedContext context;
    private final PoolTimeoutException timeout;
    private final Runnable aborter;

    TimedOut(Task task, CapturedContext context, PoolTimeoutException timeout) {
        this.task = task;
        this.context = context;
        this.timeout = timeout;
        this.aborter = task.aborter(context, timeout);
    }

    void send() {
        Memory.retry(SEND, this);
    }

    private void trySend() {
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
