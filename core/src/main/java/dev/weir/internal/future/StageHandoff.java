package dev.weir.internal.future;

import dev.weir.internal.context.Context;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.worker.Scope;
import dev.weir.internal.worker.WorkerContext;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * An async stage on its way through an executor that is not the pool itself. If it reaches a pool, it becomes a task
 * there. Otherwise it enters its context by itself, wherever the executor runs it.
 *
 * <p>It is a {@code Future} only so that {@link Wrappers} finds it.
 */
final class StageHandoff<T extends @Nullable Object> extends CompletableFuture<T> implements Runnable {

    private final StageCall<T> call;

    /** Only compared with the current thread, so a stale read does no harm. */
    private @Nullable Thread sender;

    /** Whether another pool has captured the declarer's context for this. Published by its queue. */
    private boolean taskHasContext;

    private StageHandoff(StageCall<T> call) {
        this.call = call;
    }

    static <T extends @Nullable Object> void send(StageCall<T> call, Executor executor) {
        var handoff = new StageHandoff<>(call);
        handoff.sender = Thread.currentThread();
        try {
            executor.execute(handoff);
        } finally {
            handoff.sender = null;
        }
    }

    Future<T> result() {
        return call.result();
    }

    /** Call when a pool is given this, or an action that wraps it. */
    @SuppressWarnings("ReferenceEquality") // Two pools may have one name.
    void offerTo(TaskSink sink, Runnable action) {
        boolean samePool = sink.pool() == call.pool();
        Task task;
        taskHasContext =
                !samePool && call.threadHasContext() && Thread.currentThread().equals(sender);
        if (samePool && action == this) {
            task = new StageTask<>(sink, call);
        } else {
            Context outer = samePool
                    ? call.context().mdcOnly()
                    : sink.pool().propagation().captureForAsyncStage(true);
            task = new Wrapped(sink, outer.withDeadline(call.context().scope().deadline()), action, call);
        }
        try {
            if (action == this) {
                call.stage().offer(sink, task);
            } else {
                sink.offer(task); // A wrapper has to run even if the stage is cancelled.
            }
        } catch (Throwable refused) {
            // Behind a delayedExecutor the submitter is a timer, which drops what is thrown at it.
            if (!Thread.currentThread().equals(sender) && RejectionPath.isLost()) {
                call.result().settleExceptionally(refused);
            }
            throw refused;
        }
    }

    @Override
    public void run() {
        if (!call.stage().isWanted()) {
            return; // Whoever cancelled is ending the stage's future. A result that never completes cannot overtake
            // that.
        }
        boolean onSender = Thread.currentThread().equals(sender);
        // If a pool runs this, that pool has decided on the deadline.
        StageCall<T> due = (onSender || WorkerContext.current() != null) && !call.stage().handlesFailure
                ? call.withDeadline(Scope.current().deadline())
                : call;
        if (taskHasContext || onSender) {
            due.runInline(false);
        } else if (call.threadHasContext()) {
            due.runInContext(null);
        } else {
            // A wrapper may have captured the login of whoever completed the source.
            call.pool().propagation().runHidden(() -> due.runInContext(null));
        }
    }

    /** The task of a stage that has to enter its context by itself. */
    private static final class Wrapped extends ForeignFuture {

        private final boolean handlesFailure;

        Wrapped(TaskSink sink, Context outer, Runnable action, StageCall<?> call) {
            super(sink.dispatcher(), sink.labelOf(call.function()), outer, action, call.result());
            this.handlesFailure = call.stage().handlesFailure;
        }

        @Override
        protected long deadlineFrom(long inherited, long limit, long now) {
            return handlesFailure ? Clock.NEVER : super.deadlineFrom(inherited, limit, now);
        }
    }
}
