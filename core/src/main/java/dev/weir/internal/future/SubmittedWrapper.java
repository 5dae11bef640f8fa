package dev.weir.internal.future;

import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.foreign.Foreign;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.FutureKind;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A submitted task whose {@code Runnable} may be a future too, as Guava schedules them. Its caller holds that one. */
public class SubmittedWrapper<T extends @Nullable Object> extends Submitted<T> {

    private final @Nullable Future<?> inner;
    private @Nullable Supplier<@Nullable Object> returned;

    public SubmittedWrapper(
            Dispatcher dispatcher,
            Label label,
            CapturedContext context,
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
            returned = () -> result;
            Foreign.rethrowFailure(inner);
        }
        return result;
    }

    /** The inner future's failure is logged and counted, but the {@code Runnable} did return, and this future says so. */
    @Override
    protected final void fail(Throwable thrown) {
        if (returned != null) {
            succeed(returned.get());
        } else {
            super.fail(thrown);
        }
    }

    @Override
    protected final void abort(Throwable reason) {
        super.abort(reason);
        if (inner != null) {
            Foreign.fail(inner, reason, this);
        }
    }

    @Override
    protected final FutureKind futureKind() {
        return inner == null ? FutureKind.PLAIN : FutureKind.WITH_CALLBACKS;
    }
}
