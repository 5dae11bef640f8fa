package dev.weir.internal.foreign;

import dev.weir.Outcome;
import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.PoolServices;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.util.Failures;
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

    /** Whoever completed its source submits a dependent stage. Its declarer is unknown, and may be a task that joins it. */
    private static final Scope MAY_BE_AWAITED = new Scope(null, null, 1);

    final NodeType type;

    /** Null if it could not be found. */
    final @Nullable CompletableFuture<?> future;

    /** A wrapper has to run even if its future has ended, since it may have a permit to give back or a next task to start. */
    private final boolean unwrapped;

    /** A stale read costs a second watcher, or an early or a late thread. */
    boolean watched;

    JdkFutureTask(
            Dispatcher dispatcher,
            Label label,
            NodeType type,
            Object payload,
            @Nullable CompletableFuture<?> future,
            boolean unwrapped,
            Scope ofSources) {
        super(dispatcher, label, capture(dispatcher.pool(), type).inheriting(ofSources), payload);
        this.type = type;
        this.future = future;
        this.unwrapped = unwrapped;
        if (type.dependent()) {
            markAsStage(type.handlesFailure());
        }
    }

    /** The deadline of whoever completes the source says nothing about a dependent, which may be anybody's. */
    private static CapturedContext capture(PoolServices pool, NodeType type) {
        CapturedContext context = pool.propagation().captureForCallbacks(type.dependent());
        return type.dependent() ? context.withDeadline(Clock.NEVER) : context;
    }

    /** An async dependent only calls its executor, so this task acts as that. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void watch() {
        if (needsWatching() && future != null) {
            watched = true;
            // A subclass, such as the pool's own, may do more with a stage than we want.
            (future.getClass() == CompletableFuture.class ? future : CompletableFuture.allOf(future))
                    .handleAsync((value, failure) -> null, this);
        }
    }

    @Override
    public final @Nullable Runnable watcher() {
        return needsWatching() ? this::watch : null;
    }

    private boolean needsWatching() {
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
            abort(type.dependent() ? Failures.wrap(reason) : reason); // As the JDK would keep it.
        }
    }

    @Override
    protected final @Nullable Future<?> future() {
        return future;
    }

    /** A stage hands over its successor before it returns, so a long chain run by its callers would overflow the stack. */
    @Override
    public void runOnCaller(Runnable run) {
        if (!type.dependent()) {
            run.run();
        } else if (!PoolServices.tryRunNested(run)) {
            pool().callbacks().execute(run);
        }
    }

    @Override
    public Scope inheritedScope() {
        return type.dependent() ? super.inheritedScope().or(MAY_BE_AWAITED) : super.inheritedScope();
    }
}
