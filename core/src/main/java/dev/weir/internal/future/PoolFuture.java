package dev.weir.internal.future;

import dev.weir.internal.queue.Handles;
import dev.weir.internal.task.Awaitable;
import dev.weir.internal.time.Clock;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A {@code CompletableFuture} that knows its {@link Origin}. Ending it from outside stops the work behind it first, so
 * that a queued task's place is free by the time anybody sees the future done. {@code orTimeout} and
 * {@code completeOnTimeout} come through the same methods.
 */
final class PoolFuture<T extends @Nullable Object> extends StagedFuture<T> implements Awaitable {

    private static final VarHandle WAITERS = Handles.field(MethodHandles.lookup(), "waiters", CountDownLatch.class);

    /** Set before the future is handed to the user, and dropped once a waiter has seen it done. */
    @Nullable
    Origin origin;

    /** Made by the first thread that has to park. The JDK's own wait would have that thread run other people's stages. */
    private volatile @Nullable CountDownLatch waiters;

    PoolFuture(Lane pool, @Nullable Origin origin) {
        super(pool);
        this.origin = origin;
    }

    @SuppressWarnings("NullAway")
    void settle(@Nullable T value) {
        releaseWaiters();
        super.complete(value);
    }

    void settleExceptionally(Throwable failure) {
        releaseWaiters();
        super.completeExceptionally(failure);
    }

    /** Call once the future is done or about to be. Otherwise a callback that blocks could keep the waiters asleep. */
    void releaseWaiters() {
        CountDownLatch latch = waiters;
        if (latch != null) {
            latch.countDown();
        }
    }

    @Override
    public boolean cancel(boolean interrupt) {
        stopOrigin(interrupt);
        return super.cancel(interrupt);
    }

    @Override
    public boolean complete(T value) {
        stopOrigin(false);
        return super.complete(value);
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
        Objects.requireNonNull(failure);
        stopOrigin(false);
        return super.completeExceptionally(failure);
    }

    private void stopOrigin(boolean interrupt) {
        Origin source = origin;
        if (source != null && !isDone() && !source.giveUp(interrupt)) {
            while (!isDone()) {
                Thread.yield(); // The task is already counted with its own result, so that one has to win.
            }
        }
        releaseWaiters();
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        Awaitable.await(this, pool.host(), Clock.NEVER);
        origin = null;
        return super.get();
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        Awaitable.awaitOrTimeOut(this, pool.host(), unit.toNanos(timeout));
        origin = null;
        return super.get();
    }

    @Override
    public T join() {
        boolean interrupted = false;
        try {
            while (!isDone()) {
                try {
                    Awaitable.await(this, pool.host(), Clock.NEVER);
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
            origin = null;
            return super.join();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public boolean hasSucceeded() {
        return isDone() && !isCompletedExceptionally();
    }

    @Override
    public boolean block(long nanos) throws InterruptedException {
        if (waiters == null && WAITERS.compareAndSet(this, null, new CountDownLatch(1))) {
            Futures.whenDone(this, this::releaseWaiters);
        }
        CountDownLatch latch = Objects.requireNonNull(waiters);
        // So that a ForkJoinPool, such as the common one, can make up for this thread.
        ForkJoinPool.managedBlock(new ForkJoinPool.ManagedBlocker() {
            @Override
            public boolean block() throws InterruptedException {
                if (nanos == Clock.NEVER) {
                    latch.await();
                } else if (!latch.await(nanos, TimeUnit.NANOSECONDS)) {
                    return true;
                }
                while (!isDone()) {
                    Thread.yield();
                }
                return true;
            }

            @Override
            public boolean isReleasable() {
                return isDone();
            }
        });
        return isDone();
    }

    @Override
    public Needs needs() {
        Origin source = origin;
        return source == null ? Needs.NOTHING : source.needs();
    }
}
