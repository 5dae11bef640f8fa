package dev.weir.internal.future;

import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.util.Failures;
import dev.weir.internal.worker.Scope;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The function of {@code CompletableFuture.supplyAsync(fn, pool)} or {@code runAsync(fn, pool)}, taken out of the JDK's
 * node. The pool runs it and completes the future, so by then a failure is logged and the slot is free.
 */
class JdkTask extends JdkFutureTask {

    private final CompletableFuture<@Nullable Object> result;

    @SuppressWarnings("unchecked")
    JdkTask(
            Dispatcher dispatcher,
            Label label,
            NodeType type,
            Object function,
            CompletableFuture<?> future,
            Scope ofSources) {
        super(dispatcher, label, type, function, future, true, ofSources);
        this.result = (CompletableFuture<@Nullable Object>) future;
    }

    @Override
    protected @Nullable Object compute(Object payload) {
        if (result.isDone()) {
            return null;
        }
        if (type.supplier() || type.dependent()) {
            return ((Supplier<?>) payload).get();
        }
        ((Runnable) payload).run();
        return null;
    }

    @Override
    protected boolean succeed(@Nullable Object value) {
        return result.complete(value);
    }

    @Override
    protected boolean hasCallbacks() {
        return result.getNumberOfDependents() > (watched ? 1 : 0);
    }

    @Override
    protected boolean canBeCancelledUnseen() {
        return true;
    }

    @Override
    protected void fail(Throwable thrown) {
        result.completeExceptionally(Failures.wrap(thrown));
    }

    @Override
    protected void abort(Throwable reason) {
        result.completeExceptionally(reason);
    }

    /** Does nothing, like every listed task whose future has failed. */
    @Override
    public Runnable asRunnable() {
        return () -> {};
    }
}
