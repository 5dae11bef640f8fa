package dev.weir.internal.task;

import dev.weir.internal.time.Clock;
import dev.weir.internal.worker.Awaitable;
import dev.weir.internal.worker.Wait;
import dev.weir.internal.worker.WaitHandler;
import dev.weir.internal.worker.WorkerState;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.TimeoutException;

/** How a thread waits for one of Weir's futures, or for a call's permit: briefly without parking, and then in sight of deadlock detection. */
public final class Waiting {

    private Waiting() {}

    /** Tells whether the future is done within this time, which may be {@link Clock#NEVER}. */
    public static boolean await(Awaitable future, PoolServices pool, long nanos) throws InterruptedException {
        return await(future, pool, nanos, true);
    }

    /** Waits until the future is done, and keeps an interrupt for afterwards. */
    public static void join(Awaitable future, PoolServices pool) {
        boolean interrupted = false;
        try {
            while (!future.isDone()) {
                try {
                    await(future, pool, Clock.NEVER, false);
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static boolean await(Awaitable future, PoolServices pool, long nanos, boolean interruptible)
            throws InterruptedException {
        if (future.isDone()) {
            return true;
        }
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        if (nanos <= 0) {
            return false;
        }
        if (pool.spinWait().await(future, Awaitable::isDone)) {
            return true;
        }
        long deadline = nanos == Clock.NEVER ? Clock.NEVER : Clock.after(Clock.now(), nanos);
        WorkerState worker = WorkerState.current();
        if (worker == null) {
            return ForkJoinTask.inForkJoinPool()
                    ? WaitHandler.OF_POOL.get(pool.id()).awaitInForkedTask(future, deadline)
                    : future.parkUntilDone(deadline);
        }
        worker.prepareToWait();
        boolean mayOverrun = worker.item() instanceof Task task && task.canBecomeOverdue();
        int own = worker.isWithin(pool.id()) ? 1 : 0;
        pool.statistics().joining().addAndGet(own);
        try {
            return WaitHandler.OF_POOL
                    .get(worker.pool())
                    .await(worker, new Wait(future, deadline, interruptible && mayOverrun));
        } finally {
            pool.statistics().joining().addAndGet(-own);
        }
    }

    public static void awaitOrTimeOut(Awaitable future, PoolServices pool, long nanos)
            throws InterruptedException, TimeoutException {
        if (!await(future, pool, nanos)) {
            throw new TimeoutException();
        }
    }
}
