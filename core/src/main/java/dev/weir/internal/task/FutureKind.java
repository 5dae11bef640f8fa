package dev.weir.internal.task;

/** What a task has for a future, and who ends that when the task has run. */
public enum FutureKind {
    /** Nothing catches what the task throws, so the decorators see it. */
    NONE,
    /** The pool ends it, and that runs no user code. */
    PLAIN,
    /** The pool ends it, and that may run callbacks. */
    WITH_CALLBACKS,
    /** The same, but it can be cancelled without the pool's knowledge. So a success is counted only once it has won. */
    JDK_MADE,
    /** The payload ends it, and that runs no user code. */
    IN_PAYLOAD,
    /** The payload ends it, and that may run callbacks. */
    IN_PAYLOAD_WITH_CALLBACKS
}
