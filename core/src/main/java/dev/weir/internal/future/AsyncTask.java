package dev.weir.internal.future;

import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Awaitable.Needs;
import dev.weir.internal.task.Context;
import dev.weir.internal.task.Failures;
import dev.weir.internal.task.Task;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A task that completes a {@link PoolFuture}. */
final class AsyncTask<T extends @Nullable Object> extends Task implements Origin {

    /** How to call the payload, which may implement more than one of these. */
    enum Shape {
        RUNNABLE,
        SUPPLIER,
        CALLABLE,
        /** The supplier of a dependent stage. */
        STAGE
    }

    final PoolFuture<T> future;
    private final Shape shape;

    AsyncTask(Lane lane, Label label, Context context, Object payload, Shape shape) {
        super(lane.route(), label, context, payload);
        this.shape = shape;
        this.future = new PoolFuture<>(lane.pool(), this);
    }

    @Override
    protected @Nullable Object compute(Object payload) throws Exception {
        return switch (shape) {
            case SUPPLIER, STAGE -> ((Supplier<?>) payload).get();
            case CALLABLE -> ((Callable<?>) payload).call();
            case RUNNABLE -> {
                ((Runnable) payload).run();
                yield null;
            }
        };
    }

    @Override
    @SuppressWarnings("unchecked")
    protected void succeed(@Nullable Object result) {
        if (result instanceof PassedOn passedOn) {
            fail(passedOn.failure());
        } else {
            future.settle((T) result);
        }
    }

    @Override
    protected void fail(Throwable thrown) {
        future.settleExceptionally(Failures.wrap(thrown));
    }

    @Override
    public void abort(Supplier<? extends Throwable> reason) {
        Throwable cause = reason.get();
        route().host().couriers().runSafely(() -> future.settleExceptionally(cause));
    }

    @Override
    public boolean isFollowUp() {
        return shape == Shape.STAGE || super.isFollowUp();
    }

    @Override
    public Needs needs() {
        return Needs.only(this);
    }

    /** Does nothing, like every listed task whose future has failed. */
    @Override
    public Runnable asRunnable() {
        return () -> {};
    }

    /** What a stage returns in place of rethrowing its source's failure, which is no failure of its own. */
    record PassedOn(Throwable failure) {}
}
