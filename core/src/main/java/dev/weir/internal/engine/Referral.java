package dev.weir.internal.engine;

import dev.weir.Outcome;
import dev.weir.RejectionHandler;
import dev.weir.TaskInfo;
import dev.weir.internal.task.DroppedTask;
import dev.weir.internal.task.Task;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;

/** A task in the hands of the user's rejection handler. Whatever that does, the task gets one outcome. */
final class Referral implements RejectionHandler.RejectedTask {

    private final Engine engine;
    private final Task task;
    private final Object payload;
    private final String reason;
    private final LongAdder callerRuns;

    /** Set by handing the task on, or by the handler's return, whichever is first. */
    private final AtomicBoolean decided = new AtomicBoolean();

    Referral(Engine engine, Task task, String reason, LongAdder callerRuns) {
        this.engine = engine;
        this.task = task;
        this.payload = Objects.requireNonNull(task.payload());
        this.reason = reason;
        this.callerRuns = callerRuns;
    }

    void putTo(RejectionHandler handler) {
        try {
            handler.handle(this);
            if (!task.isDroppable() && !decided.get()) {
                throw reason();
            }
        } catch (Throwable thrown) {
            decided.set(true);
            if (task.withdraw(Outcome.REJECTED)) {
                task.refused(thrown);
            }
            throw thrown;
        }
        if (decided.compareAndSet(false, true)) {
            discard(Refusals.dropped(engine, task, reason + ", and the rejection handler discarded it"));
        }
    }

    private void discard(Throwable cause) {
        DroppedTask dropped = task.drop(Outcome.DISCARDED);
        if (dropped != null) {
            dropped.end(cause);
        }
    }

    @Override
    public void runHere() {
        decide();
        callerRuns.increment();
        task.runOnCaller();
    }

    @Override
    public void handTo(Executor executor) {
        decide();
        try {
            executor.execute(new HandOver());
            callerRuns.increment();
        } catch (Throwable refused) {
            decided.set(false); // The handler may have another executor to try.
            throw refused;
        }
    }

    private void decide() {
        if (!task.route().isDirect()) {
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
        return Refusals.rejected(engine, task, reason);
    }

    /** A future, so that a pool which drops it has a way to say so. Weir's do; the JDK's do not. */
    private final class HandOver extends CompletableFuture<Void> implements Runnable {

        @Override
        public void run() {
            task.runAsGuest();
        }

        @Override
        public boolean completeExceptionally(Throwable cause) {
            discard(cause);
            return super.completeExceptionally(cause);
        }
    }
}
