package dev.weir.internal.future;

import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Awaitable.Needs;
import dev.weir.internal.task.Context;
import dev.weir.internal.task.Failures;
import dev.weir.internal.task.Route;
import dev.weir.internal.task.Task;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A task that completes a {@link PoolFuture}. */
sealed class AsyncTask<T extends @Nullable Object> extends Task implements Origin permits StageTask {

    /** How to call the payload, which may implement more than one of these. */
    enum Shape {
        RUNNABLE,
        SUPPLIER,
        CALLABLE
    }

    final PoolFuture<T> future;
    private final Shape shape;

    AsyncTask(Lane lane, Object payload, Shape shape) {
        super(lane.route(), lane.labelOf(payload), lane.host().propagation().captureForCallbacks(false), payload);
        this.shape = shape;
        this.future = new PoolFuture<>(lane.pool(), this);
    }

    AsyncTask(Route route, Label label, Context context, Supplier<T> body, PoolFuture<T> future) {
        super(route, label, context, body);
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
    protected final Future<?> future() {
        return future;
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
