package dev.weir.internal.future;

import dev.weir.internal.context.Context;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.Task;
import dev.weir.internal.util.Failures;
import dev.weir.internal.worker.Awaitable.Needs;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A task that completes a pool's future. */
class AsyncTask<T extends @Nullable Object> extends Task implements Origin {

    /** How to call the payload, which may implement more than one of these. */
    enum Shape {
        RUNNABLE,
        SUPPLIER,
        CALLABLE
    }

    private final AwaitableFuture<T> future;
    private final Shape shape;

    AsyncTask(TaskSink sink, Object payload, Shape shape, AwaitableFuture<T> future) {
        super(
                sink.dispatcher(),
                sink.labelOf(payload),
                sink.pool().propagation().captureForCallbacks(false),
                payload);
        this.shape = shape;
        this.future = future;
        future.origin = this;
    }

    AsyncTask(Dispatcher dispatcher, Label label, Context context, Supplier<T> body, AwaitableFuture<T> future) {
        super(dispatcher, label, context, body);
        this.shape = Shape.SUPPLIER;
        this.future = future;
    }

    @Override
    protected @Nullable Object compute(Object payload) throws Exception {
        return switch (shape) {
            case SUPPLIER -> ((Supplier<?>) payload).get();
            case CALLABLE -> ((Callable<?>) payload).call();
            case RUNNABLE -> {
                ((Runnable) payload).run();
                yield null;
            }
        };
    }

    @Override
    @SuppressWarnings("unchecked")
    protected boolean succeed(@Nullable Object result) {
        future.settle((T) result);
        return true;
    }

    @Override
    protected final void fail(Throwable thrown) {
        future.settleExceptionally(Failures.wrap(thrown));
    }

    @Override
    protected final void abort(Throwable reason) {
        future.settleExceptionally(reason);
    }

    @Override
    protected Future<?> future() {
        return future;
    }

    @Override
    protected final boolean hasCallbacks() {
        return future.hasCallbacks();
    }

    @Override
    public final Needs needs() {
        return Needs.only(this);
    }

    /** Does nothing, like every listed task whose future has failed. */
    @Override
    public final Runnable asRunnable() {
        return () -> {};
    }
}
