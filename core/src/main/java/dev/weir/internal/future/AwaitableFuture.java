package dev.weir.internal.future;

import dev.weir.internal.task.PoolContext;
import dev.weir.internal.task.Waiting;
import dev.weir.internal.time.Clock;
import dev.weir.internal.util.Handles;
import dev.weir.internal.worker.Awaitable;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A {@code CompletableFuture} that knows its {@link Origin}. Ending it from outside stops the work behind it first, so
 * that a queued task's slot is free by the time anybody sees the future done. {@code orTimeout} and
 * {@code completeOnTimeout} come through the same methods.
 */
class AwaitableFuture<T extends @Nullable Object> extends CompletableFuture<T> implements Awaitable {

    private static final VarHandle WAITERS = Handles.field(MethodHandles.lookup(), "waiters", Waiters.class);

    /** Set before the future is handed to the user, and dropped once a waiter has seen it done. */
    @Nullable
    Origin origin;

    /** Made by the first thread that has to park. The JDK's own wait would have that thread run other people's stages. */
    private volatile @Nullable Waiters waiters;

    private final PoolContext pool;

    AwaitableFuture(PoolContext pool, @Nullable Origin origin) {
        this.pool = pool;
        this.origin = origin;
    }

    @SuppressWarnings("NullAway")
    void settle(@Nullable T value) {
        putWaitersFirst();
        super.complete(value);
    }

    void settleExceptionally(Throwable failure) {
        putWaitersFirst();
        super.completeExceptionally(failure);
    }

    /**
     * Call just before completing. The JDK runs the newest callback first, so none that blocks keeps the waiters asleep.
     * Waking them now would be too early: one could take this thread's processor, and find no result.
     *
     * <p>Races with a callback that is declared between this call and the completion, and so runs first. A {@link Stage}
     * of this future alone then releases the waiters itself. Any other holds them up, as on any other {@code CompletableFuture}.
     */
    private void putWaitersFirst() {
        Waiters parked = waiters;
        if (parked != null) {
            whenDone(parked::release);
        }
    }

    /** Call once the future is done. */
    void releaseWaiters() {
        Waiters parked = waiters;
        if (parked != null) {
            parked.release();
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

    @Override
    public CompletableFuture<T> orTimeout(long timeout, TimeUnit unit) {
        noteTimeout();
        return super.orTimeout(timeout, unit);
    }

    @Override
    public CompletableFuture<T> completeOnTimeout(T value, long timeout, TimeUnit unit) {
        noteTimeout();
        return super.completeOnTimeout(value, timeout, unit);
    }

    /** Lets deadlock detection know that this future ends even if its origin never does. */
    final void noteTimeout() {
        Origin source = origin;
        if (source != null && !(source instanceof Timed) && !isDone()) {
            origin = new Timed(source);
            source.noteTimeout();
        }
    }

    private void stopOrigin(boolean interrupt) {
        Origin source = origin;
        if (source != null && !isDone() && !source.tryCancel(interrupt)) {
            while (!isDone()) {
                Thread.yield(); // The task is already counted with its own result, so that one has to win.
            }
        }
        putWaitersFirst();
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        Waiting.await(this, pool, Clock.NEVER);
        origin = null;
        return super.get();
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        Waiting.awaitOrTimeOut(this, pool, unit.toNanos(timeout));
        origin = null;
        return super.get();
    }

    @Override
    public T join() {
        Waiting.join(this, pool);
        origin = null;
        return super.join();
    }

    @Override
    public void park(long nanos) {
        if (waiters == null) {
            var fresh = new Waiters();
            if (WAITERS.compareAndSet(this, null, fresh)) {
                whenDone(fresh::release);
            }
        }
        Objects.requireNonNull(waiters).park(nanos);
    }

    @Override
    public boolean hasWaiters() {
        Waiters parked = waiters;
        return parked != null && !parked.isEmpty();
    }

    /** Whether anything but its waiters depends on this future. */
    final boolean hasCallbacks() {
        return getNumberOfDependents() > (waiters == null ? 0 : 1);
    }

    // The JDK's own methods, for callbacks of ours, which need no context.

    final <U extends @Nullable Object> CompletableFuture<U> handlePlainly(BiFunction<T, @Nullable Throwable, U> fn) {
        return super.handle(fn);
    }

    final <U extends @Nullable Object> CompletableFuture<U> composePlainly(Function<T, CompletionStage<U>> fn) {
        return super.thenCompose(fn);
    }

    /**
     * A plain callback that races with the completion can make its declarer run other people's callbacks. An async one only
     * calls its executor, so the action poses as that.
     */
    @SuppressWarnings("FutureReturnValueIgnored")
    final void whenDone(Runnable action) {
        super.handleAsync((value, failure) -> null, neverRun -> action.run());
    }

    @Override
    public Needs needs() {
        Origin source = origin;
        return source == null ? Needs.NOTHING : source.needs();
    }

    private record Timed(Origin origin) implements Origin {
        @Override
        public boolean tryCancel(boolean interrupt) {
            return origin.tryCancel(interrupt);
        }

        @Override
        public Needs needs() {
            return origin.needs().timedIf(true);
        }
    }
}
