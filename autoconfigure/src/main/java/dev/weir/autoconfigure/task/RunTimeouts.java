package dev.weir.autoconfigure.task;

import dev.weir.ManagedExecutor;
import dev.weir.PoolTimeoutException;
import dev.weir.TaskInfo;
import java.time.Duration;

/** Code that {@code run-timeout} interrupts throws whatever the interrupt broke. A request's handlers should see the timeout. */
public final class RunTimeouts {

    private RunTimeouts() {}

    /**
     * The timeout, or else what was thrown. Call this from inside the task or the call.
     *
     * @param submitted the {@link System#nanoTime} before it was submitted, which tells the timeout from an earlier cancellation
     */
    public static Throwable explain(Throwable thrown, ManagedExecutor pool, long submitted) {
        Duration limit = pool.settings().runTimeout();
        if (limit == null
                || !TaskInfo.isInterruptedByPool()
                || Duration.ofNanos(System.nanoTime() - submitted).compareTo(limit) < 0) {
            return thrown;
        }
        var timeout = new PoolTimeoutException(
                "Pool '" + pool.name() + "' interrupted a request that ran past its run-timeout");
        timeout.addSuppressed(thrown); // As the cause, it would be given to its own handler.
        return timeout;
    }
}
