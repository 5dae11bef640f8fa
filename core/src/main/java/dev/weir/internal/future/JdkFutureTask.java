package dev.weir.internal.future;

import dev.weir.Outcome;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.Task;
import dev.weir.internal.worker.Scope;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * A task whose future the JDK has made, so that cancelling that future does not reach the pool. To free the task's slot even so,
 * the pool <em>watches</em> the future with a dependent of its own. That is a large part of the cost of a tiny task, so a task that is
 * about to start goes unwatched, unless the timer finds it still waiting.
 */
abstract class JdkFutureTask extends Task implements Executor {

    /** Null if it could not be found. */
    final @Nullable CompletableFuture<?> future;

    /** A wrapper has to run even if its future has ended, since it may have a permit to give back or a next task to start. */
    private final boolean unwrapped;

    /** A stale read costs a second watcher, or an early or a late thread. */
    boolean watched;

    JdkFutureTask(
            Dispatcher dispatcher,
            Label label,
            boolean dependent,
            Object payload,
            @Nullable CompletableFuture<?> future,
            boolean unwrapped,
            Scope ofSources) {
        super(
                dispatcher,
                label,
                dispatcher.pool().propagation().captureForCallbacks(dependent).inheriting(ofSources),
                payload);
        this.future = future;
        this.unwrapped = unwrapped;
    }

    /** An async dependent only calls its executor, so this task acts as that. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public final void watchFuture() {
        if (needsWatching() && future != null) {
            watched = true;
            if (future instanceof AwaitableFuture<?> ours) {
                ours.whenDone(() -> withdraw(Outcome.CANCELLED));
            } else {
                future.handleAsync((value, failure) -> null, this);
            }
        }
    }

    @Override
    public final boolean needsWatching() {
        return unwrapped && future != null && !watched && isWaiting();
    }

    /** The future has ended. */
    @Override
    public final void execute(Runnable neverRun) {
        withdraw(Outcome.CANCELLED);
    }

    @Override
    public final void rejected(Throwable reason) {
        if (RejectionPath.isLost()) {
            abort(asTheJdkWouldKeep(reason));
        }
    }

    Throwable asTheJdkWouldKeep(Throwable rejection) {
        return rejection;
    }

    @Override
    protected final @Nullable Future<?> future() {
        return future;
    }
}
