package dev.weir.internal.kernel;

import dev.weir.Outcome;
import dev.weir.RejectionHandler;
import dev.weir.TaskInfo;
import dev.weir.internal.task.DroppedTask;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.worker.Scope;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** A task in the hands of the user's rejection handler. Whatever that does, the task gets one outcome. */
final class HandlerCall implements RejectionHandler.RejectedTask {

    private final PoolView view;
    private final Task task;
    private final Object payload;
    private final String reason;
    private final CallerRuns callerRuns;

    /** Set by handing the task on, or by the handler's return, whichever is first. */
    private final AtomicBoolean decided = new AtomicBoolean();

    HandlerCall(PoolView view, Task task, String reason, CallerRuns callerRuns) {
        this.view = view;
        this.task = task;
        this.payload = Objects.requireNonNull(task.payload());
        this.reason = reason;
        this.callerRuns = callerRuns;
    }

    void call(RejectionHandler handler) {
        try {
            handler.handle(this);
            if (!task.isDroppable() && !decided.get()) {
                throw reason();
            }
        } catch (Throwable thrown) {
            decided.set(true);
            if (task.withdraw(Outcome.REJECTED)) {
                task.rejected(thrown);
            }
            throw thrown;
        }
        if (decided.compareAndSet(false, true)) {
            discard(Rejections.dropped(view, reason + ", and the rejection handler discarded it"));
        }
    }

    private void discard(Function<Task, ? extends Throwable> cause) {
        DroppedTask dropped = DroppedTask.of(task, Outcome.DISCARDED);
        if (dropped != null) {
            dropped.end(cause);
        }
    }

    @Override
    public void runHere() {
        decide();
        callerRuns.runHere(task);
    }

    @Override
    public void handTo(Executor executor) {
        decide();
        // The task's own pool enforces its deadline, if any. The other one must not drop it for the submitter's.
        Scope outer = Scope.current().withDeadline(Clock.NEVER).enter();
        try {
            callerRuns.handOn(task, run -> executor.execute(new HandOver(run)));
        } catch (Throwable refused) {
            decided.set(false); // The handler may have another executor to try.
            throw refused;
        } finally {
            outer.enter();
        }
    }

    private void decide() {
        if (!task.dispatcher().isDirect()
                || view.isPaused()
                || !task.dispatcher().tryRunOutside()) {
            throw reason();
        }
        if (!decided.compareAndSet(false, true)) {
            throw new IllegalStateException("The task has already been run, handed on or discarded");
        }
    }

    @Override
    public TaskInfo info() {
        return task.label().info();
    }

    @Override
    public Object payload() {
        return payload;
    }

    @Override
    public RejectedExecutionException reason() {
        return Rejections.rejected(view, task, reason);
    }

    /** A future, so that a pool which drops it has a way to say so. Weir's do; the JDK's do not. */
    private final class HandOver extends CompletableFuture<Void> implements Runnable {

        private final Runnable run;

        HandOver(Runnable run) {
            this.run = run;
        }

        @Override
        public void run() {
            run.run();
        }

        @Override
        public boolean completeExceptionally(Throwable cause) {
            discard(dropped -> cause);
            return super.completeExceptionally(cause);
        }
    }
}
