package dev.weir.internal.util;

import static java.util.Objects.requireNonNullElse;

import java.util.concurrent.CompletionException;

/** Gets exceptions into and out of the wrapper in which {@code CompletableFuture} passes them on. */
public final class Failures {

    private Failures() {}

    public static Throwable unwrap(Throwable failure) {
        try {
            return failure instanceof CompletionException ? requireNonNullElse(failure.getCause(), failure) : failure;
        } catch (RuntimeException fromASubclass) {
            return failure; // The future has to end regardless.
        }
    }

    public static CompletionException wrap(Throwable failure) {
        if (failure instanceof CompletionException wrapped) {
            return wrapped;
        }
        try {
            return new CompletionException(failure);
        } catch (RuntimeException fromItsMessage) {
            return new CompletionException(failure.getClass().getName(), failure); // The future has to end regardless.
        }
    }

    /** Throws the very same exception, even a checked one. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    public static <X extends Throwable> RuntimeException rethrow(Throwable failure) throws X {
        throw (X) failure;
    }
}
