package dev.weir.internal.future;

import dev.weir.internal.context.Context;
import dev.weir.internal.task.PoolContext;
import dev.weir.internal.util.Failures;
import dev.weir.internal.worker.PendingStages;
import dev.weir.internal.worker.Scope;
import dev.weir.internal.worker.WorkerContext;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A stage that has become due, and the rules on where it may run. It sees the context of the code that declared it. Most
 * decorators clear a thread instead of restoring it, so they are entered only on a pool's thread that is in no others.
 *
 * @param function what the user gave, which names the task
 * @param body calls the function with its input
 * @param input the source's failure, if the function is given that
 * @param threadHasContext whether the thread that made this call is in the declarer's context
 * @param result takes what the body returns or throws
 */
record StageCall<T extends @Nullable Object>(
        StageControl stage,
        PoolContext pool,
        Context context,
        Object function,
        Supplier<T> body,
        @Nullable Throwable input,
        boolean threadHasContext,
        AwaitableFuture<T> result) {

    StageCall<T> withDeadline(long deadline) {
        return new StageCall<>(
                stage, pool, context.withDeadline(deadline), function, body, input, threadHasContext, result);
    }

    /** Runs a stage that names no executor. {@code cleanThread} keeps it off any thread that is serving somebody else. */
    void runInline(boolean cleanThread) {
        if (threadHasContext) {
            runBody(null);
        } else {
            runWhereSafe(pool, cleanThread || context.isDecorated(), this::runInContext);
        }
    }

    /** Runs work that enters a context: here, on this worker in a moment, or on a callback thread. */
    static void runWhereSafe(PoolContext pool, boolean cleanThread, PendingStages.Work work) {
        WorkerContext worker = WorkerContext.current();
        if (!cleanThread && !Context.isInsideDecorators()) {
            pool.propagation().runHidden(() -> work.run(null));
        } else if (worker == null || !worker.pendingStages().offer(work, pool.callbacks())) {
            pool.callbacks().execute(() -> work.run(null));
        }
    }

    /** The result is completed inside the context too, so that the JDK's own callbacks on it see that. */
    void runInContext(@Nullable PendingStages next) {
        try {
            context.run(() -> runBody(next));
        } catch (Throwable fromPropagator) {
            result.settleExceptionally(Failures.wrap(fromPropagator));
        }
    }

    private void runBody(@Nullable PendingStages next) {
        T value = null;
        Throwable failure = null;
        Scope outer = context.scope().enter();
        try {
            value = body.get();
        } catch (Throwable thrown) {
            failure = Failures.wrap(thrown);
        }
        if (next != null) {
            next.beginCompletion();
        }
        try {
            Scope.leaveDeadline();
            if (failure == null) {
                result.settle(value);
            } else {
                result.settleExceptionally(failure);
            }
        } finally {
            outer.enter();
            if (next != null) {
                next.endCompletion();
            }
        }
    }
}
