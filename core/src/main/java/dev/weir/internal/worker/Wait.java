package dev.weir.internal.worker;

import org.jspecify.annotations.Nullable;

/** One wait of a worker for a future. Its identity tells it from a later wait for the same future. */
public final class Wait {

    private final Awaitable future;
    private volatile boolean reported;
    private volatile @Nullable String failure;

    public Wait(Awaitable future) {
        this.future = future;
    }

    public Awaitable future() {
        return future;
    }

    /** Whether it is known to be part of a deadlock that was left alone. */
    public boolean isReported() {
        return reported;
    }

    public void markReported() {
        reported = true;
    }

    /** Why the wait has to end with an exception, or null. */
    public @Nullable String failure() {
        return failure;
    }

    public void fail(String reason) {
        failure = reason;
    }
}
