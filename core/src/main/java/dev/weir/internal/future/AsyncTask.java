package dev.weir.internal.future;

import dev.weir.internal.task.FutureKind;
import dev.weir.internal.task.Shape;
import dev.weir.internal.task.Task;
import dev.weir.internal.util.Failures;
import dev.weir.internal.worker.Awaitable.Needs;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A task that completes a pool's future. */
final class AsyncTask extends Task implements Origin {

    private final AwaitableFuture<?> future;
    private final Shape shape;

    AsyncTask(TaskSink sink, Object payload, Shape shape, AwaitableFuture<?> future) {
        super(
                sink.dispatcher(),
                sink.labelOf(payload),
                sink.pool().propagation().captureForCallbacks(false),
                payload);
        this.shape = shape;
        this.future = future;
        future.origin = this;
    }

    @Override
    protected FutureKind futureKind() {
        return FutureKind.WITH_CALLBACKS;
    }

    @Override
    protected @Nullable Object compute(Object payload) throws Exception {
        return shape.call(payload, null, null);
    }

    @Override
    protected boolean succeed(@Nullable Object result) {
        future.settle(result, null);
        return true;
    }

    @Override
    protected void fail(Throwable thrown) {
        future.settle(null, Failures.wrap(thrown));
    }

    @Override
    protected void abort(Throwable reason) {
        future.settle(null, reason);
    }

    @Override
    protected Future<?> future() {
        return future;
    }

    @Override
    public boolean hasCallbacks() {
        return future.hasCallbacks();
    }

    @Override
    public Needs needs() {
        return Needs.only(this);
    }
}
