package dev.weir.internal.future;

import dev.weir.internal.context.Context;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Dispatcher;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A submitted task whose {@code Runnable} may be a future too, as Guava schedules them. Its caller holds that one. */
public class SubmittedWrapper<T extends @Nullable Object> extends Submitted<T> {

    private final @Nullable Future<?> inner;

    public SubmittedWrapper(
            Dispatcher dispatcher,
            Label label,
            Context context,
            Object payload,
            boolean callable,
            @Nullable Future<?> inner) {
        super(dispatcher, label, context, payload, callable);
        this.inner = inner;
    }

    @Override
    protected final @Nullable Object compute(Object payload) throws Throwable {
        Object result = super.compute(payload);
        if (inner != null) {
            Futures.rethrowFailure(inner);
        }
        return result;
    }

    @Override
    protected final void abort(Throwable reason) {
        super.abort(reason);
        if (inner != null) {
            Futures.fail(inner, reason, this);
        }
    }

    @Override
    public final boolean canHaveCallbacks() {
        return inner != null;
    }
}
