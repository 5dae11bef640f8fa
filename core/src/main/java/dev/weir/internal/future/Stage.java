package dev.weir.internal.future;

import dev.weir.ForwardingExecutor;
import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.task.Chains;
import dev.weir.internal.task.Shape;
import dev.weir.internal.time.Clock;
import dev.weir.internal.util.Handles;
import dev.weir.internal.worker.Awaitable.Needs;
import dev.weir.internal.worker.PendingStages;
import dev.weir.internal.worker.Scope;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * A stage of a pool's future. It takes its context when it is declared. When its sources are done, it is <em>launched</em>: its function
 * is called, or it becomes a task, or it is sent to another executor.
 *
 * <p>Two sources may fire it at the same time. Each is done before it looks at the other, so at least one sees both done, and a
 * compare-and-set leaves one.
 */
final class Stage extends StageCall implements Runnable {

    private static final VarHandle SECOND = Handles.field(MethodHandles.lookup(), "second", CompletableFuture.class);

    /** Null if the stage is inline. */
    private final @Nullable Executor executor;

    /** Whether the executor is a pool, or is known to forward to one. */
    private final boolean toPool;

    private boolean hasTwoSources;
    private @Nullable CompletableFuture<?> second;

    /** {@code target} is from {@link #poolBehind}. */
    Stage(
            AwaitableFuture<?> future,
            Shape shape,
            Object function,
            @Nullable Executor executor,
            @Nullable TaskSink target) {
        super(future, target != null ? target.pool() : future.pool, shape, function);
        this.executor = executor;
        this.toPool = target != null;
    }

    /** The pool that the executor is or forwards to, if that is known. */
    static @Nullable TaskSink poolBehind(@Nullable Executor executor) {
        Executor behind = executor;
        while (behind instanceof ForwardingExecutor adapter) {
            behind = adapter.delegate();
        }
        return behind instanceof TaskSink sink ? sink : null;
    }

    /** Call once, before the future is handed to the user. The sources are from {@link #readable}. */
    void declare(CompletableFuture<?> source, @Nullable CompletableFuture<?> other, Scope ofSource) {
        boolean due = source.isDone() && (other == null || other.isDone());
        CapturedContext own = toPool
                ? pool.propagation().captureForAsyncStage(false)
                : due
                        ? CapturedContext.EMPTY.inheriting(Scope.current())
                        : pool.propagation().captureForStage();
        // A failure may be that the deadline has passed.
        context =
                shape.handlesFailure() ? own.inheriting(ofSource).withDeadline(Clock.NEVER) : own.inheriting(ofSource);
        awaited = source;
        second = other;
        hasTwoSources = other != null;
        future.origin = this;
        boolean waits = !due && await(source);
        if (!due && other != null) {
            waits &= new SecondSource().await(other);
        }
        if (!waits) {
            try {
                start(true, null);
            } catch (Throwable failure) {
                endFuture(null, failure);
            }
        }
    }

    @Override
    boolean fire(@Nullable Future<?> lastOf) {
        return start(false, lastOf);
    }

    private boolean start(boolean declaring, @Nullable Future<?> lastOf) {
        CompletableFuture<?> source = awaited;
        CompletableFuture<?> other = second;
        if (source == null || (hasTwoSources && !tryClaim(source, other))) {
            return false;
        }
        awaited = null;
        Throwable failure = failureOf(source);
        failure = failure == null && other != null ? failureOf(other) : failure;
        Object value = failure == null ? valueOf(source) : null;
        if (failure == null ? !shape.handlesSuccess() : !shape.handlesFailure()) {
            endFuture(value, failure);
            return true;
        }
        if (!isWanted()) {
            return false;
        }
        setInputs(value, other == null ? failure : valueOf(other));
        threadHasContext = declaring;
        // Another library's executor may capture what its caller has, so it is called in the declarer's context.
        if (declaring || toPool || mayRunHere(executor != null || context.isDecorated())) {
            return launch(lastOf);
        }
        runLater(new Postponed());
        return false;
    }

    private boolean tryClaim(CompletableFuture<?> source, @Nullable CompletableFuture<?> other) {
        return other != null && source.isDone() && other.isDone() && SECOND.compareAndSet(this, other, null);
    }

    /** Tells whether that has ended the future. */
    private boolean launch(@Nullable Future<?> lastOf) {
        launcher = Thread.currentThread();
        try {
            if (executor instanceof TaskSink sink) {
                var task = new StageTask(sink, this);
                Chains.follow(task, lastOf);
                offer(sink, task);
            } else if (executor != null && toPool) {
                executor.execute(new StageHandoff(this, lastOf));
            } else if (threadHasContext) {
                run();
            } else {
                pool.propagation().runHidden(() -> runInContext(this));
            }
            return launcher == null;
        } finally {
            launcher = null;
        }
    }

    /** Called in the declarer's context. */
    @Override
    public void run() {
        if (executor == null) {
            callAndFinish();
            return;
        }
        Scope outer = context.scope().enter();
        try {
            context = pool.propagation().captureForAsyncStage(false);
            threadHasContext = true;
            executor.execute(new StageHandoff(this, null));
        } catch (Throwable reason) {
            refused(reason);
        } finally {
            outer.enter();
        }
    }

    @Override
    public Needs needs() {
        CompletableFuture<?> source = awaited;
        CompletableFuture<?> other = second;
        return source != null && other != null ? new Needs(List.of(source, other), false) : super.needs();
    }

    /** The stage's place on the stack of its second source. */
    private final class SecondSource extends Dependent {

        SecondSource() {
            super(Stage.this.future);
        }

        @Override
        boolean fire(@Nullable Future<?> lastOf) {
            return start(false, lastOf);
        }
    }

    /** A launch that has to wait for a clean thread. */
    private final class Postponed extends Dependent implements PendingStages.Work {

        Postponed() {
            super(Stage.this.future);
        }

        @Override
        boolean fire(@Nullable Future<?> lastOf) {
            return launch(null);
        }

        @Override
        public void run(@Nullable PendingStages successors) {
            if (!tryFire(null)) {
                return;
            }
            if (successors != null) {
                successors.beginCompletion(null);
            }
            try {
                future.fireDependents();
            } finally {
                if (successors != null) {
                    successors.endCompletion();
                }
            }
        }
    }
}
