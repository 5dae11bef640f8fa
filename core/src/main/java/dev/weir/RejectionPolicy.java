package dev.weir;

/** What a full pool does with one more task. After shutdown, every policy aborts. */
public enum RejectionPolicy {
    /** Throws a {@code RejectedExecutionException}. */
    ABORT,
    /** Runs the task on the submitting thread. Aborts a task that has to wait for its key or its time. */
    CALLER_RUNS,
    /** Drops the task, and fails its future. */
    DISCARD,
    /** Drops the task that has been queued longest, and fails its future. With none queued, drops the new one. */
    DISCARD_OLDEST,
    /** Waits for a slot for up to {@code block-timeout}, then aborts. A worker of the same pool aborts at once. */
    BLOCK
}
