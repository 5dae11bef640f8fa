package dev.weir.internal.task;

import dev.weir.Outcome;
import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.PoolTimer;
import dev.weir.internal.util.Memory;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A task that the pool has given up on before it started. It is counted and its slot is free; {@link #end} is left. */
public final class DroppedTask {

    private static final long SHUTDOWN_WAIT = TimeUnit.SECONDS.toNanos(2);
    private static final BiConsumer<DroppedTask, Function<Task, ? extends Throwable>> END = DroppedTask::tryEnd;
    private static final BiFunction<Task, Outcome, DroppedTask> CREATE = DroppedTask::new;

    private final Task task;
    private final Outcome outcome;
    private final CapturedContext context;

    // How far end has got, if it is tried again.
    private boolean logged;
    private boolean aborted;

    private DroppedTask(Task task, Outcome outcome) {
        this.task = task;
        this.outcome = outcome;
        this.context = task.context();
        this.logged = task instanceof Call; // Its caller gets the exception.
    }

    /** Withdraws the task without its submitter's knowledge. Returns null if it has started or ended. */
    public static @Nullable DroppedTask of(Task task, Outcome outcome) {
        DroppedTask dropped = Memory.retry(CREATE, task, outcome);
        return task.withdrawQuietly(outcome) ? dropped : null;
    }

    public Task task() {
        return task;
    }

    /** For a caller that logs the drop in its own way. */
    public void omitFromLog() {
        logged = true;
    }

    /** Logs the drop, fails the future and tells the listeners. Nobody may be reading the future, so all three matter. */
    public void end(Function<Task, ? extends Throwable> reason) {
        Memory.retry(END, this, reason);
    }

    private void tryEnd(Function<Task, ? extends Throwable> reasonFor) {
        Throwable reason = reasonFor.apply(task);
        PoolServices pool = task.pool();
        String name = task.label().name();
        if (!logged) {
            Executor logging = PoolTimer.isCurrentThread() ? pool.background() : Runnable::run;
            logging.execute(() -> pool.log().taskDropped(name, outcome, context.mdc(), reason));
            logged = true;
        }
        if (!aborted) {
            if (!task.canHaveCallbacks()) {
                task.abort(reason);
            } else if (outcome == Outcome.DISCARDED) {
                pool.runInPlace(() -> task.abort(reason)); // This is the submitter, in the task's context.
            } else {
                pool.callbacks().execute(name, new Abort(task, context, reason));
            }
            aborted = true;
        }
        // A submitter pays for its own drops, so that a slow listener cannot make a backlog.
        if (outcome == Outcome.DISCARDED || outcome == Outcome.EVICTED) {
            pool.dropped(task.label(), context, outcome);
        } else if (!pool.listeners().isEmpty()) {
            pool.callbacks().execute(name, () -> pool.dropped(task.label(), context, outcome));
        }
    }

    /** In place of {@link #end}, if this is the submitter's thread and it is about to get the exception. */
    public void reject(Throwable reason) {
        task.rejected(reason);
        task.pool().dropped(task.label(), context, outcome);
    }

    /** Ends the tasks of a shutdown, and waits for their futures. Only code that blocks can use up the limit. */
    public static void endAll(List<DroppedTask> tasks, Function<Task, ? extends Throwable> reason) {
        tasks.forEach(dropped -> dropped.end(reason));
        long deadline = Clock.now() + SHUTDOWN_WAIT;
        tasks.forEach(dropped -> dropped.awaitFuture(deadline));
    }

    /** Waits after {@link #end} until the future is done, though not for its callbacks. */
    public void awaitFuture(long deadline) {
        Abort.await(task, deadline);
    }
}
