package dev.weir.internal.worker;

/** Thrown from a wait that closed a cycle which could not be broken. */
public final class DeadlockException extends IllegalStateException {

    private static final long serialVersionUID = 1L;

    public DeadlockException(String message) {
        super(message);
    }
}
