package dev.weir.internal.task;

import static dev.weir.internal.task.TaskState.OVERDUE;
import static dev.weir.internal.task.TaskState.OVERRAN;
import static dev.weir.internal.task.TaskState.PAST_DEADLINE;
import static dev.weir.internal.task.TaskState.RUNNING;
import static dev.weir.internal.task.TaskState.SELF_CANCELLED;
import static dev.weir.internal.task.TaskState.SELF_INTERRUPTED;

import dev.weir.Outcome;
import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.time.Clock;
import dev.weir.internal.util.Failures;
import dev.weir.internal.util.Memory;
import dev.weir.internal.worker.PendingStages;
import dev.weir.internal.worker.Scope;
import dev.weir.internal.worker.WorkerState;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs a task in its context, logs and counts it, frees its slot, and only then ends its future. So the slot is free by
 * the time that anybody sees the future done, unless the task was given up on while it ran.
 *
 * <p>Once a task has started, only ending its future needs memory. A task's <em>result</em> is what it returned, or else what it threw, if
 * the worker has an outcome for that.
 */
public final class TaskRun implements Runnable, WorkerState.BeforeWait {

    private static final BiFunction<Task, @Nullable Object, Boolean> SUCCEED = Task::succeed;
    private static final BiConsumer<Task, Throwable> FAIL = Task::fail;

    private final Task task;
    private final CapturedContext context;
    private final WorkerState worker;
    private final long start;

    private boolean performed;
    private @Nullable Object result;
    private boolean finished;
    private boolean turnPassed;
    private @Nullable Task next;

    /** Only a task with a context needs an instance. */
    private TaskRun(Task task, WorkerState worker, long start) {
        this.task = task;
        this.context = task.context();
        this.worker = worker;
        this.start = start;
    }

    /** Runs the task on a thread that is not the pool's, and leaves that thread as it was. */
    public static void onSubmitter(Task task) {
        var submitter = WorkerState.submitter(task.pool().id());
        submitter.enter();
        try {
            task.pool().propagation().runAndRestore(() -> run(task, submitter, 0));
        } finally {
            submitter.exit();
        }
    }

    /**
     * Runs the task and its future's callbacks, unless it has been withdrawn.
     *
     * @param start the time now, or 0 if the task is not timed
     * @return a task that was waiting for this one, which the caller has to run or queue
     */
    public static @Nullable Task run(Task task, WorkerState worker, long start) {
        CapturedContext context = task.context();
        TaskRun inContext = context.hasThreadState() || worker.isSubmitter() ? new TaskRun(task, worker, start) : null;
        Scope outer = task.dispatcher().scopeFrom(context.scope()).enter();
        if (!task.tryStart(worker)) {
            outer.enter();
            return null;
        }
        if (start != 0) {
            worker.readClock(start);
            if (task.weight > 0) {
                task.label().recordWait(start - task.since(), task.weight);
            }
        }
        worker.setLateWork(task.lateWork());
        worker.begin(task);
        try {
            task.pool().running().note(task.deadline());
            Task next =
                    inContext == null ? finish(task, worker, perform(task, worker), start, false) : inContext.call();
            worker.pendingStages().runAll();
            return next;
        } finally {
            recordRunTime(task, worker, start);
            task.dispatcher().leaveCallbacks();
            worker.leaveCallbacks();
            worker.setLateWork(null);
            outer.enter();
        }
    }

    private @Nullable Task call() {
        try {
            context.run(this);
        } catch (Throwable fromPropagator) {
            if (!performed) {
                result = fromPropagator;
                worker.setThrownAs(task.pool().judge(task.label(), context, fromPropagator, false));
            }
        }
        if (!finished) {
            return finish(task, worker, result, start, false);
        }
        return context.isDecorated() && !turnPassed ? next(task) : next;
    }

    /** Called inside the context. A future that the pool completes is completed there too, as on Spring. */
    @Override
    public void run() {
        result = perform(task, worker);
        performed = true;
        if (task.future() != null && !task.endsOwnFuture()) {
            finished = true;
            boolean holdsTurn = context.isDecorated() && !task.dispatcher().isDirect();
            worker.setBeforeWait(holdsTurn ? this : null);
            next = finish(task, worker, result, start, context.isDecorated());
            worker.setBeforeWait(null);
        } else if (worker.thrownAs() != null && context.isDecorated() && task.futureKind() == FutureKind.NONE) {
            throw Failures.rethrow((Throwable) Objects.requireNonNull(result));
        }
    }

    /** A callback that waits may be waiting for the next task of this key. */
    @Override
    public void beforeWait() {
        turnPassed = true;
        task.dispatcher().next(task, false);
    }

    private static @Nullable Object perform(Task task, WorkerState worker) {
        PoolServices pool = task.pool();
        pool.beforeTask(task.label());
        Object result;
        Throwable failure = null;
        try {
            result = task.compute(Objects.requireNonNull(task.payload()));
        } catch (Throwable e) {
            failure = Failures.unwrap(e);
            result = e;
            // A task that we interrupted is expected to throw.
            worker.setThrownAs(task.wasInterruptedByPool() ? Outcome.CANCELLED : task.judge(e));
        }
        pool.afterTask(task.label(), failure);
        return result;
    }

    /** Inside decorators the next task of a key is left waiting: it must not overtake what they do last, such as a commit. */
    private static @Nullable Task finish(
            Task task, WorkerState worker, @Nullable Object result, long start, boolean insideDecorators) {
        Outcome thrownAs = worker.thrownAs();
        worker.setThrownAs(null);
        byte last = task.stopRunning();
        boolean ownEnd = last == RUNNING || last == SELF_CANCELLED || last == SELF_INTERRUPTED;
        if (!ownEnd || thrownAs != null) {
            task.weight = (byte) -task.weight;
        }
        boolean callbacks = insideDecorators || (last == RUNNING && task.hasCallbacks());
        if (callbacks) {
            worker.enterCallbacks(); // Their time counts as the task's.
            task.dispatcher().enterCallbacks(worker);
        } else {
            recordRunTime(task, worker, start);
        }
        worker.end();
        worker.restoreLoader();
        task.forgetPayload();

        boolean undecided = last == RUNNING && thrownAs == null && task.futureKind() == FutureKind.JDK_MADE;
        if (last != PAST_DEADLINE && last != OVERDUE && last != OVERRAN && !undecided) {
            Outcome returned = ownEnd ? Outcome.SUCCEEDED : Outcome.CANCELLED;
            worker.count(task.label(), thrownAs != null ? thrownAs : returned);
        } else if (last == PAST_DEADLINE && (thrownAs == null || thrownAs == Outcome.CANCELLED)) {
            task.pool().statistics().lateReturns().increment(); // A wrapped future only says that the pool ended it.
        }
        if (task.wasAdmitted()) {
            task.dispatcher().finished(task);
        } else {
            task.dispatcher().endedOutside();
        }
        Task next = insideDecorators ? null : next(task);
        // What decorators do last may take long, so a stage must not wait for this worker.
        boolean mayBeFollowed = callbacks && !insideDecorators;
        boolean completed =
                last == RUNNING && complete(task, worker.pendingStages(), result, thrownAs != null, mayBeFollowed);
        if (undecided) {
            worker.count(task.label(), completed ? Outcome.SUCCEEDED : Outcome.CANCELLED);
        }
        return next;
    }

    private static void recordRunTime(Task task, WorkerState worker, long start) {
        if (task.weight != 0) {
            long end = Clock.now();
            task.label().recordRun(end - start, task.weight);
            task.weight = 0;
            worker.readClock(end);
        }
    }

    private static @Nullable Task next(Task task) {
        return task.wasAdmitted() ? task.dispatcher().next(task, !task.canHaveCallbacks()) : null;
    }

    /** Tells whether the future took the result. It waits for memory here, since decorators would swallow the error. */
    private static boolean complete(
            Task task, PendingStages stages, @Nullable Object result, boolean thrown, boolean mayBeFollowed) {
        stages.beginCompletion(mayBeFollowed ? task.future() : null);
        try {
            if (task.canHaveCallbacks()) {
                Scope.leaveDeadline();
            }
            if (!thrown) {
                return Memory.retry(SUCCEED, task, result);
            }
            Memory.retry(FAIL, task, (Throwable) Objects.requireNonNull(result));
            return true;
        } finally {
            stages.endCompletion();
        }
    }
}
