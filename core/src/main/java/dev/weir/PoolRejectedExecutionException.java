package dev.weir;

import java.util.concurrent.RejectedExecutionException;

/** A pool did not run a task or a call. The message names the pool, the task and the reason. */
public class PoolRejectedExecutionException extends RejectedExecutionException {

    private static final long serialVersionUID = 1L;

    /** See {@link #isOverShare}. */
    private final boolean overShare;

    /**
     * Makes one, as for a test of a handler.
     *
     * @param message the pool, the task and the reason
     * @param overShare see {@link #isOverShare}
     */
    public PoolRejectedExecutionException(String message, boolean overShare) {
        super(message);
        this.overShare = overShare;
    }

    /** {@return whether the cause is the load of the work's own group, while the pool has room for other groups} */
    public boolean isOverShare() {
        return overShare;
    }
}
