package dev.weir.internal.future;

import dev.weir.internal.worker.Awaitable.Needs;

/** What is going to complete one of the pool's futures. */
interface Origin {

    Needs needs();

    /** Called before the future is ended from outside. False means that it is about to end anyway. */
    default boolean tryCancel(boolean interrupt) {
        return true;
    }

    /** Told that a timeout will call {@link #tryCancel}, unless the future is done by then. */
    default void noteTimeout() {}
}
