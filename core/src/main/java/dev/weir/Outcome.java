package dev.weir;

/** How a task ended. Each task that a pool is offered ends in exactly one of these. */
public enum Outcome {
    /** It ran and returned. */
    SUCCEEDED,
    /** It ran and threw. */
    FAILED,
    /** Its future was cancelled, or completed from outside as {@code orTimeout} does. */
    CANCELLED,
    /** The pool did not accept it, and threw to the submitter. */
    REJECTED,
    /** It found no slot and was dropped. */
    DISCARDED,
    /** It gave up its slot in the queue to a newer task. */
    EVICTED,
    /** It waited past {@code queue-timeout} or its deadline. */
    EXPIRED,
    /** It ran past {@code run-timeout} or its deadline. */
    TIMED_OUT,
    /** It had not started when the pool was stopped, or would not have been due before that. */
    ABANDONED
}
