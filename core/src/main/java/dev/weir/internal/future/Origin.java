package dev.weir.internal.future;

import dev.weir.internal.task.Awaitable.Needs;

/** What is going to complete a {@link PoolFuture}. */
interface Origin {

    /** Called before the future is ended from outside. False means that it is about to end anyway. */
    boolean giveUp(boolean interrupt);

    Needs needs();
}
