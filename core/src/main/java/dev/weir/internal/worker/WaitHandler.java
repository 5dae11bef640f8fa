package dev.weir.internal.worker;

/** Takes over when one of a pool's threads is about to park on one of Weir's futures. */
public interface WaitHandler {

    PoolId.Key<WaitHandler> OF_POOL = new PoolId.Key<>();

    /** Waits as {@link Awaitable#parkUntilDone} does. Asked of the worker's pool. */
    boolean await(WorkerState waiter, Wait wait) throws InterruptedException;

    /** The same for a {@code ForkJoinPool}'s thread that runs no pool's task. Asked of the future's pool. */
    boolean awaitInForkedTask(Awaitable future, long deadline) throws InterruptedException;
}
