package dev.weir.internal.task;

import dev.weir.Outcome;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.Timekeeper;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A task that the pool has given up on before it started. It is counted and its place is free; {@link #end} is left. */
public final class DroppedTask {

    private static final long POLL = TimeUnit.MICROSECONDS.toNanos(20);

    private final Task task;
    private final Outcome outcome;
    private final Context context;

    DroppedTask(Task task, Outcome outcome, Context context) {
        this.task = task;
        this.outcome = outcome;
        this.context = context;
    }

    public Task task() {
        return task;
    }

    /** Logs the drop, fails the future and tells the listeners. Nobody may be reading the future, so all three matter. */
    public void end(Throwable reason) {
        Host host = task.route().host();
        Runnable log = () -> host.log().taskDropped(task.label().name(), outcome, context, reason);
        if (Timekeeper.isCurrentThread()) {
            host.callbacks().execute(log);
        } else {
            log.run();
        }

        if (!task.hasCallbacks()) {
            task.abort(reason);
        } else if (outcome == Outcome.DISCARDED) {
            host.runInPlace(() -> task.abort(reason)); // This is the submitter, in the task's context.
        } else {
            host.callbacks().execute(() -> task.abortIn(context, reason));
        }

        // A submitter pays for its own drops, so that a slow listener cannot make a backlog.
        if (outcome == Outcome.DISCARDED || outcome == Outcome.EVICTED) {
            host.dropped(task.label(), context, outcome);
        } else if (!host.listeners().isEmpty()) {
            host.callbacks().execute(() -> host.dropped(task.label(), context, outcome));
        }
    }

    /** In place of {@link #end}, if this is the submitter's thread and it is about to get the exception. */
    public void refuse(Throwable reason) {
        task.refused(reason);
        task.route().host().dropped(task.label(), context, outcome);
    }

    /** As {@link #awaitFuture}, for a shutdown. Only a decorator that blocks can use up the limit. */
    public static void awaitFutures(List<DroppedTask> tasks) {
        long deadline = Clock.now() + TimeUnit.SECONDS.toNanos(2);
        tasks.forEach(task -> task.awaitFuture(deadline));
    }

    /** Waits after {@link #end} until the future is done, though not for its callbacks. Nothing signals that moment. */
    public void awaitFuture(long deadline) {
        Future<?> future = task.isDroppable() ? task.future() : null;
        while (future != null && !future.isDone() && Clock.now() < deadline) {
            LockSupport.parkNanos(this, POLL);
        }
    }
}
