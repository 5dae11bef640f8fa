package dev.weir;

import java.util.concurrent.TimeoutException;

/**
 * What a task's future fails with when the task is still running at its deadline, or at the end of its pool's {@code
 * run-timeout}. A task that never started fails with a {@link java.util.concurrent.RejectedExecutionException} instead.
 */
public final class PoolTimeoutException extends TimeoutException {

    private static final long serialVersionUID = 1L;

    /**
     * Makes one, as a test of an exception handler may need to.
     *
     * @param message names the pool, the task and the limit
     */
    public PoolTimeoutException(String message) {
        super(message);
    }
}
