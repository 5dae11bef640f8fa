package dev.weir.internal.foreign;

import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.FutureKind;
import dev.weir.internal.task.Task;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A {@code Runnable} given to {@code execute} that is a future, or wraps one. That catches the exception, so it is asked. */
final class ForeignTask extends Task {

    private final Future<?> future;
    private final FutureKind kind;

    ForeignTask(
            Dispatcher dispatcher,
            Label label,
            CapturedContext context,
            Runnable action,
            Future<?> future,
            FutureKind kind) {
        super(dispatcher, label, context, action);
        this.kind = kind;
        this.future = future;
    }

    @Override
    protected @Nullable Object compute(Object payload) throws Throwable {
        ((Runnable) payload).run();
        Futures.rethrowFailure(future);
        return null;
    }

    /** The future may never have been run, if a wrapper or a context propagator threw. */
    @Override
    protected void fail(Throwable thrown) {
        if (!future.isDone()) {
            abort(thrown);
        }
    }

    @Override
    protected void abort(Throwable reason) {
        Futures.fail(future, reason, this);
    }

    @Override
    protected Future<?> future() {
        return future;
    }

    @Override
    protected FutureKind futureKind() {
        return kind;
    }
}
