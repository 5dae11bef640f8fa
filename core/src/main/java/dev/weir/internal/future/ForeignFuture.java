package dev.weir.internal.future;

import dev.weir.internal.context.Context;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.Task;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A {@code Runnable} given to {@code execute} that is a future, or wraps one. That catches the exception, so it is asked. */
class ForeignFuture extends Task {

    private final Future<?> future;

    ForeignFuture(Dispatcher dispatcher, Label label, Context context, Runnable action, Future<?> future) {
        super(dispatcher, label, context, action);
        this.future = future;
    }

    @Override
    protected final @Nullable Object compute(Object payload) throws Throwable {
        ((Runnable) payload).run();
        Futures.rethrowFailure(future);
        return null;
    }

    /** The future may never have been run, if a wrapper or a context propagator threw. */
    @Override
    protected final void fail(Throwable thrown) {
        if (!future.isDone()) {
            abort(thrown);
        }
    }

    @Override
    protected void abort(Throwable reason) {
        Futures.fail(future, reason, this);
    }

    @Override
    protected final Future<?> future() {
        return future;
    }

    @Override
    public final boolean endsOwnFuture() {
        return true;
    }
}
