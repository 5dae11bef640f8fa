package dev.weir.internal.context;

import dev.weir.internal.log.FailureLog;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Propagators wrap a task as they capture, which is before a stage's input is known. So they wrap this placeholder, and
 * the work is filled in later. One thread at a time uses it.
 */
final class DecoratedCall implements Runnable {

    private final FailureLog log;
    private Runnable outermost = this;
    private @Nullable Runnable work;
    private @Nullable Throwable thrownByWork;

    DecoratedCall(FailureLog log) {
        this.log = log;
    }

    /** Adds a layer outside the others. */
    void wrapIn(UnaryOperator<Runnable> layer) {
        outermost = layer.apply(outermost);
    }

    boolean hasLayers() {
        return outermost != this;
    }

    /** As {@link CapturedContext#run}. */
    void call(Runnable action) {
        work = action;
        try {
            outermost.run();
            if (work != null) {
                throw new IllegalStateException("A context propagator returned without running the task");
            }
        } catch (Throwable failure) {
            if (work != null) {
                throw failure;
            }
            if (!isFromWork(failure)) {
                log.hookFailed("a context propagator", failure);
            }
        } finally {
            work = null;
            thrownByWork = null;
        }
    }

    /** Decorators often rethrow inside an exception of their own. */
    @SuppressWarnings("ReferenceEquality")
    private boolean isFromWork(Throwable failure) {
        return thrownByWork != null && (failure == thrownByWork || failure.getCause() == thrownByWork);
    }

    /** Called by the innermost layer. One that calls twice runs the work once. */
    @Override
    public void run() {
        Runnable pending = work;
        work = null;
        if (pending != null) {
            try {
                pending.run();
            } catch (Throwable failure) {
                thrownByWork = failure;
                throw failure;
            }
        }
    }
}
