package dev.weir.internal.future;

import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.Task;
import dev.weir.internal.util.Failures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The function of {@code CompletableFuture.supplyAsync(fn, pool)} or {@code runAsync(fn, pool)}, taken out of the JDK's
 * node. The pool runs it and completes the future, so by then a failure is logged and the slot is free.
 */
final class JdkTask extends Task {

    private final CompletableFuture<@Nullable Object> future;
    private final boolean supplier;

    /** Whether one of the future's dependents is ours. A stale read costs at most an early or a late thread. */
    boolean watched;

    @SuppressWarnings("unchecked")
    JdkTask(Dispatcher dispatcher, Label label, Object function, boolean supplier, CompletableFuture<?> future) {
        super(dispatcher, label, dispatcher.pool().propagation().captureForCallbacks(false), function);
        this.future = (CompletableFuture<@Nullable Object>) future;
        this.supplier = supplier;
    }

    @Override
    protected @Nullable Object compute(Object payload) {
        if (future.isDone()) {
            return null;
        }
        if (supplier) {
            return ((Supplier<?>) payload).get();
        }
        ((Runnable) payload).run();
        return null;
    }

    @Override
    protected boolean succeed(@Nullable Object result) {
        return future.complete(result);
    }

    @Override
    protected boolean hasCallbacks() {
        return future.getNumberOfDependents() > (watched ? 1 : 0);
    }

    @Override
    protected boolean canBeCancelledUnseen() {
        return true;
    }

    @Override
    protected void fail(Throwable thrown) {
        future.completeExceptionally(Failures.wrap(thrown));
    }

    @Override
    protected void abort(Throwable reason) {
        future.completeExceptionally(reason);
    }

    @Override
    public void rejected(Throwable reason) {
        if (!CompletionNodes.isHandingOver()) {
            abort(reason);
        }
    }

    @Override
    protected Future<?> future() {
        return future;
    }

    /** Does nothing, like every listed task whose future has failed. */
    @Override
    public Runnable asRunnable() {
        return () -> {};
    }
}
