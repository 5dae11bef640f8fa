package dev.weir.internal.future;

import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.foreign.Foreign;
import dev.weir.internal.task.Chains;
import dev.weir.internal.task.Task;
import dev.weir.internal.util.Failures;
import dev.weir.internal.worker.Scope;
import dev.weir.internal.worker.WorkerState;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * An async stage on its way through an executor that is not the pool itself. If it reaches its pool as it is, it becomes a
 * {@link StageTask}. Otherwise it enters its context by itself, wherever the executor runs it.
 *
 * <p>To a pool that finds it in a wrapper, it is a future like any other library's. It has only the methods that a pool calls on those.
 */
final class StageHandoff extends CompletableFuture<@Nullable Void> implements Runnable {

    private final StageCall stage;

    /** As for {@link Dependent#fire}. */
    private final @Nullable Future<?> lastOf;

    /** Whether another pool has captured the declarer's context for this. Published by its queue. */
    private boolean taskHasContext;

    /** What the function threw, for the task around this. */
    private volatile @Nullable Throwable thrown;

    StageHandoff(StageCall stage, @Nullable Future<?> lastOf) {
        this.stage = stage;
        this.lastOf = lastOf;
    }

    /** Call when a pool is given this, or an action that wraps it. */
    @SuppressWarnings("ReferenceEquality") // Two pools may have one name.
    void offerTo(TaskSink sink, Runnable action) {
        boolean samePool = sink.pool() == stage.pool;
        boolean onLauncher = stage.isLauncher();
        taskHasContext = !samePool && stage.threadHasContext && onLauncher;
        Task task;
        if (samePool && action == this) {
            task = new StageTask(sink, stage);
            Chains.follow(task, onLauncher ? lastOf : null);
        } else {
            CapturedContext outer = samePool
                    ? stage.context.mdcOnly()
                    : sink.pool().propagation().captureForAsyncStage(true);
            task = Foreign.taskAround(
                    sink.dispatcher(),
                    sink.labelOf(stage.function()),
                    outer.withDeadline(stage.context.scope().deadline()),
                    action,
                    this);
            if (stage.shape.handlesFailure()) {
                task.exemptFromDeadline();
            }
        }
        try {
            if (action == this) {
                stage.offer(sink, task);
            } else {
                sink.offer(task); // A wrapper has to run even if the stage is cancelled.
            }
        } catch (Throwable reason) {
            // Behind a delayedExecutor the submitter is a timer, which drops what is thrown at it.
            if (!onLauncher && Foreign.isRejectionLost()) {
                stage.refused(reason);
            }
            throw reason;
        }
    }

    @Override
    public void run() {
        if (!stage.isWanted()) {
            return;
        }
        boolean onLauncher = stage.isLauncher();
        // If a pool runs this, that pool has decided on the deadline.
        if ((onLauncher || WorkerState.current() != null) && !stage.shape.handlesFailure()) {
            stage.context = stage.context.withDeadline(Scope.current().deadline());
        }
        Runnable call = () -> thrown = stage.callAndFinish();
        if (taskHasContext || onLauncher) {
            stage.runWhereSafe(stage.threadHasContext ? call : () -> stage.runInContext(call));
        } else if (stage.threadHasContext) {
            stage.runInContext(call);
        } else {
            // A wrapper may have captured the login of whoever completed the source.
            stage.pool.propagation().runHidden(() -> stage.runInContext(call));
        }
    }

    @Override
    public boolean isDone() {
        return stage.future.isDone();
    }

    /** Call once it is done. */
    @Override
    public @Nullable Void get() throws ExecutionException {
        Throwable failure = thrown;
        if (failure != null && !stage.isPassedOn(failure)) {
            throw new ExecutionException(Failures.unwrap(failure));
        }
        return null;
    }

    @Override
    public boolean completeExceptionally(Throwable reason) {
        stage.finish(null, reason);
        return true;
    }
}
