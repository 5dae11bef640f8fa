package dev.weir.internal.future;

import dev.weir.internal.task.PoolServices;
import dev.weir.internal.task.Waiting;
import dev.weir.internal.time.Clock;
import dev.weir.internal.util.Handles;
import dev.weir.internal.worker.Awaitable;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A {@code CompletableFuture} that knows its {@link Origin}. Ending it from outside stops the work behind it first, so
 * that a queued task's slot is free by the time anybody sees the future done. {@code orTimeout} and
 * {@code completeOnTimeout} come through the same methods.
 *
 * <p>It has a stack of {@link Dependent}s beside the JDK's stack, on which {@code allOf} and the stages of other futures wait. The JDK fires
 * its own first. So once that is in use, newer dependents go there too, and all are fired newest first. Whoever has completed the future
 * closes our stack and takes what is on it. That races with a push, which then fails, so each dependent is fired once.
 */
class AwaitableFuture<T extends @Nullable Object> extends CompletableFuture<T> implements Awaitable {

    private static final VarHandle WAITERS = Handles.field(MethodHandles.lookup(), "waiters", Waiters.class);
    private static final VarHandle DEPENDENTS = Handles.field(MethodHandles.lookup(), "dependents", Object.class);
    private static final Object CLOSED = new Object();

    final PoolServices pool;

    /** Set before the future is handed to the user, and dropped when it ends. */
    @Nullable
    Origin origin;

    /** Null, the newest dependent, or {@link #CLOSED}. */
    private volatile @Nullable Object dependents;

    /** Made by the first thread that has to park. The JDK's own wait would have that thread run other people's stages. */
    private volatile @Nullable Waiters waiters;

    /** Whether the JDK's stack has been seen in use, or the JDK may complete this future through none of its methods. */
    private volatile boolean jdkStack;

    AwaitableFuture(PoolServices pool) {
        this.pool = pool;
    }

    // Dependents.

    /** Call before the JDK gets the chance to complete this future by itself. */
    final void switchToJdkStack() {
        jdkStack = true;
    }

    final boolean usesJdkStack() {
        if (!jdkStack && super.getNumberOfDependents() > 0) {
            jdkStack = true; // Counting takes a step for each.
        }
        return jdkStack;
    }

    /** Returns false if the future is done. */
    final boolean push(Dependent dependent) {
        for (Object newest = dependents; newest != CLOSED; newest = dependents) {
            dependent.next = (Dependent) newest;
            if (DEPENDENTS.compareAndSet(this, newest, dependent)) {
                return true;
            }
        }
        dependent.next = null;
        return false;
    }

    /** Call once the future is done. */
    final @Nullable Dependent takeDependents() {
        return DEPENDENTS.getAndSet(this, CLOSED) instanceof Dependent newest ? newest : null;
    }

    /** Call once the future is done. */
    final void fireDependents() {
        Dependent.fireAll(takeDependents(), this);
    }

    /** Whether anything but its waiters depends on this future. */
    final boolean hasCallbacks() {
        return dependents instanceof Dependent || super.getNumberOfDependents() > 0;
    }

    @Override
    public int getNumberOfDependents() {
        int count = super.getNumberOfDependents() + (hasWaiters() ? 1 : 0);
        for (Object each = dependents; each instanceof Dependent dependent; each = dependent.next) {
            count++;
        }
        return count;
    }

    /** The JDK's text counts only its own stack. */
    @Override
    public String toString() {
        String text = super.toString();
        int count = isDone() ? 0 : getNumberOfDependents();
        return count == 0 ? text : text.substring(0, text.indexOf('[')) + "[Not completed, " + count + " dependents]";
    }

    // Ending it from inside.

    /** Completes the future, with the failure if there is one, and fires its dependents. */
    final void settle(@Nullable Object value, @Nullable Throwable failure) {
        end(value, failure);
        fireDependents();
    }

    /** As {@link #settle}, but leaves our own stack to the caller. */
    @SuppressWarnings({"unchecked", "NullAway"})
    final void end(@Nullable Object value, @Nullable Throwable failure) {
        putWaitersFirst();
        if (failure == null) {
            super.complete((T) value);
        } else {
            super.completeExceptionally(failure);
        }
        release();
    }

    /** Only for a future that nobody else has seen. */
    @SuppressWarnings({"unchecked", "NullAway"})
    final void beginAsDone(@Nullable Object value) {
        super.obtrudeValue((T) value);
    }

    /**
     * Call just before completing. The JDK runs its newest callback first, so none that blocks keeps the waiters asleep.
     * Waking them now would be too early: one could take this thread's processor, and find no result.
     *
     * <p>Races with a JDK-made callback that is declared between this call and the completion. That one holds the waiters up, as on
     * any other {@code CompletableFuture}.
     */
    private void putWaitersFirst() {
        if (waiters != null && usesJdkStack()) {
            whenDone(() -> {});
        }
    }

    /** Call once the future is done. Races with the first waiter, which sets its field and then looks at the result. */
    private void release() {
        origin = null;
        Waiters parked = waiters;
        if (parked != null) {
            parked.release();
        }
    }

    // Ending it from outside.

    @Override
    public boolean cancel(boolean interrupt) {
        stopOrigin(interrupt);
        return endedFromOutside(super.cancel(interrupt));
    }

    @Override
    public boolean complete(T value) {
        stopOrigin(false);
        return endedFromOutside(super.complete(value));
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
        Objects.requireNonNull(failure);
        stopOrigin(false);
        return endedFromOutside(super.completeExceptionally(failure));
    }

    @Override
    public void obtrudeValue(T value) {
        stopOrigin(false);
        super.obtrudeValue(value);
        endedFromOutside(true);
    }

    @Override
    public void obtrudeException(Throwable failure) {
        Objects.requireNonNull(failure);
        stopOrigin(false);
        super.obtrudeException(failure);
        endedFromOutside(true);
    }

    @Override
    public CompletableFuture<T> completeAsync(Supplier<? extends T> supplier, Executor executor) {
        Origin source = origin;
        switchToJdkStack();
        whenDone(() -> {
            if (source != null) {
                source.tryCancel(false);
            }
            pool.runInPlace(this::fireDependents);
        });
        return super.completeAsync(supplier, executor);
    }

    private boolean endedFromOutside(boolean answer) {
        release();
        fireDependents();
        return answer;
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
        return super.get();
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        Waiting.awaitOrTimeOut(this, pool, unit.toNanos(timeout));
        return super.get();
    }

    @Override
    public T join() {
        Waiting.join(this, pool);
        return super.join();
    }

    @Override
    public void park(long nanos) {
        if (waiters == null && WAITERS.compareAndSet(this, null, new Waiters())) {
            putWaitersFirst(); // Whoever completes the future may have passed that step, or may be the JDK.
        }
        if (!isDone()) {
            Objects.requireNonNull(waiters).park(nanos);
        }
    }

    @Override
    public boolean hasWaiters() {
        Waiters parked = waiters;
        return parked != null && !parked.isEmpty();
    }

    // The JDK's own methods, for callbacks of ours, which need no context.

    final <U extends @Nullable Object> CompletableFuture<U> handlePlainly(BiFunction<T, @Nullable Throwable, U> fn) {
        return super.handle(fn);
    }

    /**
     * A plain callback that races with the completion can make its declarer run other people's callbacks. An async one only
     * calls its executor, so the action poses as that. The waiters are released first, since it may block.
     */
    @SuppressWarnings("FutureReturnValueIgnored")
    final void whenDone(Runnable action) {
        super.handleAsync((value, failure) -> null, neverRun -> {
            release();
            action.run();
        });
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
