package dev.weir.internal.task;

import dev.weir.Outcome;
import dev.weir.PoolTimeoutException;
import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.stats.Label;
import dev.weir.internal.time.Clock;
import dev.weir.internal.util.Failures;
import dev.weir.internal.worker.Awaitable;
import dev.weir.internal.worker.GroupKey;
import dev.weir.internal.worker.LateWork;
import dev.weir.internal.worker.Scope;
import dev.weir.internal.worker.WorkerState;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A task, however it came in. Subclasses say how to run the payload and how to end the future. {@link TaskRun} runs it,
 * and {@link DroppedTask} or {@link Abort} ends one that the pool gives up on.
 *
 * <p>The fields are packed so that a task with its future takes 48 bytes.
 */
public abstract class Task extends TaskState {

    // The bits of admission.
    private static final byte ADMITTED = 1;
    private static final byte REFUSED = 2;
    private static final byte OF_ACCEPTED_REQUEST = 4;
    private static final byte STAGE = 8;
    private static final byte NO_DEADLINE = 16;
    private static final byte FOLLOWS_ON_WORKER = 32;

    private Dispatcher dispatcher;
    private final Label label;
    private @Nullable Object payload;
    private CapturedContext context;

    // Written on admission, before the task is queued or deferred.
    private byte admission;
    private long since;

    /** How many tasks this one stands for in the histograms; 0 if none, or once its run time is recorded. It is negated
     * when the run ends without success. */
    byte weight;

    protected Task(Dispatcher dispatcher, Label label, CapturedContext context, Object payload) {
        this.dispatcher = dispatcher;
        this.label = label;
        this.context = context;
        this.payload = payload;
    }

    // What each kind of task says. Ending a future may run user code.

    protected abstract FutureKind futureKind();

    protected abstract @Nullable Object compute(Object payload) throws Throwable;

    /** Ends the future, if there is one, and tells whether it took the result. */
    protected boolean succeed(@Nullable Object result) {
        return true;
    }

    /** Ends the future with what the task threw. */
    protected void fail(Throwable thrown) {}

    /** Ends the future of a task that the pool gave up on. */
    protected void abort(Throwable reason) {}

    /** The future that {@link #abort} ends, if there is one. */
    protected @Nullable Future<?> future() {
        return null;
    }

    /** Whether ending the future now would reach user code: it has a stage, or a waiter that the JDK has parked. */
    public boolean hasCallbacks() {
        return false;
    }

    /** Whether {@link #abort} can tell whoever waits. If not, the task is rejected by throwing and is never evicted. */
    public boolean isDroppable() {
        return true;
    }

    // What only stages, and the tasks of the JDK's futures, say otherwise.

    /** Told that the submitter is about to get this exception. Only a future that the submitter lacks has to end. */
    public void rejected(Throwable reason) {}

    /**
     * Null unless the future could now end without the pool noticing, and leave the task in the queue. Running this has the task withdrawn
     * as soon as its future ends. If that has ended already, it runs listeners.
     */
    public @Nullable Runnable watcher() {
        return null;
    }

    /** What it has from the code that submitted or declared it. */
    public Scope inheritedScope() {
        return context.scope();
    }

    /** Decides when and where {@code run} runs this task in place of queueing it. */
    public void runOnCaller(Runnable run) {
        run.run();
    }

    // What only scheduled tasks say otherwise.

    /**
     * The deadline that it obeys. One that cannot be dropped has none, since nothing could enforce it.
     *
     * @param inherited its submitter's, if the pool inherits
     * @param limit the pool's {@code deadline}. Either may be {@link Clock#NEVER}.
     */
    protected long deadlineFrom(long inherited, long limit, long now) {
        return isDroppable() ? Math.min(inherited, Clock.after(now, limit)) : Clock.NEVER;
    }

    /** Logs what it threw, and gives the outcome. */
    protected Outcome judge(Throwable thrown) {
        boolean late = isPastDeadline();
        if (late && Failures.unwrap(thrown) instanceof PoolTimeoutException) {
            return Outcome.TIMED_OUT; // Its own or a child's. Either is in the log already.
        }
        return pool().judge(label, context, thrown, isAwaited() || hasCallbacks(), late);
    }

    /** Its mark, if it was scheduled after {@code windDown} or comes from a task that was. */
    public @Nullable LateWork lateWork() {
        CapturedContext.Parent parent = context.parent();
        return parent == null ? null : parent.lateWork();
    }

    /** When a run of a periodic task that still waits has missed its turn. */
    public long lateAt() {
        return Clock.NEVER;
    }

    // What follows from that.

    /** Whether ending the future can ever reach user code. */
    public final boolean canHaveCallbacks() {
        FutureKind kind = futureKind();
        return kind != FutureKind.NONE && kind != FutureKind.PLAIN && kind != FutureKind.IN_PAYLOAD;
    }

    /** Whether the payload ends the future by itself, so that an interrupt could reach it ahead of {@link #abort}. */
    public final boolean endsOwnFuture() {
        FutureKind kind = futureKind();
        return kind == FutureKind.IN_PAYLOAD || kind == FutureKind.IN_PAYLOAD_WITH_CALLBACKS;
    }

    /** What stands for it in the list that {@code shutdownNow} returns. Ask before withdrawing it. Once its future has failed, that does nothing. */
    public final Runnable asRunnable() {
        Object listed = futureKind() == FutureKind.NONE || endsOwnFuture() ? payload : this;
        return listed instanceof Runnable runnable ? runnable : () -> {};
    }

    /** Whether this continues work that the pool has already accepted. */
    public final boolean isFollowUp() {
        CapturedContext.Parent parent = context.parent();
        return (admission & (OF_ACCEPTED_REQUEST | STAGE)) != 0
                || (parent != null && parent.worker().pool().equals(pool().id()));
    }

    // What its submitter says, before it is admitted.

    /** Makes it a follow-up. A stage that handles a failure has no deadline, since the failure may be that one has passed. */
    protected final void markAsStage(boolean handlesFailure) {
        admission |= STAGE;
        if (handlesFailure) {
            exemptFromDeadline();
        }
    }

    public final void exemptFromDeadline() {
        admission |= NO_DEADLINE;
    }

    final void followOnWorker() {
        admission |= FOLLOWS_ON_WORKER;
    }

    /** Whether the worker that submits it will be free in a moment, with no user code in between. */
    public final boolean followsOnWorker() {
        return (admission & FOLLOWS_ON_WORKER) != 0;
    }

    // What happens to every task.

    /** Puts a dispatcher in front of the present one. Call before the task is queued. */
    public final void redirect(Dispatcher outer) {
        dispatcher = outer;
    }

    /**
     * Replaces the deadline that it has captured with the one that it obeys, and returns that. Call once, before it is admitted.
     *
     * @param limit the pool's {@code deadline}, or {@link Clock#NEVER}
     */
    public final long assignDeadline(boolean inherit, long limit) {
        long captured = deadline();
        long obeyed = inherit ? captured : Clock.NEVER;
        if ((admission & NO_DEADLINE) != 0) {
            obeyed = Clock.NEVER;
        } else if (obeyed != Clock.NEVER || limit != Clock.NEVER) {
            since = Clock.now();
            obeyed = deadlineFrom(obeyed, limit, since);
        }
        if (obeyed != captured) {
            context = context.withDeadline(obeyed);
        }
        return obeyed;
    }

    /** Makes it a follow-up, because the pool has accepted another task of its request. Call before it is admitted. */
    public final void joinAcceptedRequest() {
        admission |= OF_ACCEPTED_REQUEST;
    }

    /** Records that the task has a slot. A time of 0 means that it is not timed. */
    public final void admit(long time, int sampleWeight, boolean deferred) {
        admission = (byte) ((admission & STAGE) | ADMITTED);
        since = time;
        weight = (byte) sampleWeight;
        if (deferred) {
            setDeferred();
        }
    }

    /** Records that the task will have no slot. Returns false if that is known already, or if it has had one. */
    public final boolean markRefused() {
        boolean first = (admission & (ADMITTED | REFUSED)) == 0;
        if (first) {
            admission = (byte) ((admission & STAGE) | REFUSED);
        }
        return first;
    }

    /** Ends a task that has not started, for a submitter who will know: it cancelled, or is about to be rejected. */
    public final boolean withdraw(Outcome outcome) {
        CapturedContext own = context;
        boolean withdrawn = withdrawQuietly(outcome);
        if (withdrawn) {
            pool().dropped(label, own, outcome);
        }
        return withdrawn;
    }

    /** Counts a task that has not started, and frees its slot. Needs no memory. */
    final boolean withdrawQuietly(Outcome outcome) {
        byte was = tryWithdraw();
        if (was == WITHDRAWN) {
            return false;
        }
        label.count(outcome);
        forgetPayload();
        if (wasAdmitted()) {
            dispatcher.withdrawn(this, was == DEFERRED);
        } else {
            dispatcher.endedOutside();
        }
        return true;
    }

    /**
     * Called before the future is ended from outside. Returns false if the task has just finished, in which case its
     * own result is moments from reaching the future.
     */
    public final boolean tryCancel(boolean interrupt) {
        return withdraw(Outcome.CANCELLED) || cancelRunning(interrupt);
    }

    /** Settles that the task has run too long, leaving its future to the caller. */
    public final boolean markOverdue() {
        boolean overdue = tryBecomeOverdue();
        if (overdue) {
            label.count(Outcome.TIMED_OUT); // Now, since the task may never return.
        }
        return overdue;
    }

    /** Settles that the task is still running at its deadline, leaving its future to the caller. */
    public final boolean markPastDeadline() {
        boolean late = tryPassDeadline();
        if (late) {
            label.count(Outcome.TIMED_OUT);
        }
        return late;
    }

    /** Whether a thread is parked on its future, if that is one of Weir's. */
    public final boolean isAwaited() {
        return future() instanceof Awaitable awaitable && awaitable.hasWaiters();
    }

    public final boolean isFutureDone() {
        Future<?> future = future();
        return future != null && future.isDone();
    }

    /** The user may keep the future for a long time. */
    final void forgetPayload() {
        payload = null;
        context = CapturedContext.EMPTY;
    }

    /** Whether it was given a slot, which it may have freed since. */
    public final boolean wasAdmitted() {
        return (admission & ADMITTED) != 0;
    }

    /** {@link Clock#NEVER} if it has none, and once it has ended. */
    public final long deadline() {
        return context.scope().deadline();
    }

    /** When the wait for a thread began; 0 if the task is not timed. Before that, when it got its deadline. */
    public final long since() {
        return since;
    }

    /** Whether it is running, and began after its deadline. Only a task that cannot be dropped does. */
    public final boolean startedLate() {
        WorkerState worker = worker();
        return worker != null && worker.startedAt() >= deadline();
    }

    /** Whether whoever starts it has to read the clock. */
    public final boolean isTimed() {
        return since != 0 || deadline() != Clock.NEVER;
    }

    public final Dispatcher dispatcher() {
        return dispatcher;
    }

    public final @Nullable Object serialKey() {
        return dispatcher.serialKey();
    }

    public final @Nullable GroupKey group() {
        return dispatcher.group();
    }

    /** The workers that hold the key or the cap for which it waits; null if it waits for neither. */
    public final @Nullable List<WorkerState> waitsBehind() {
        if (!isDeferred()) {
            return dispatcher.heldBackBy();
        }
        Task head = dispatcher.blocker();
        return Stream.ofNullable(head == null ? null : head.worker()).toList();
    }

    public final PoolServices pool() {
        return dispatcher.pool();
    }

    public final Label label() {
        return label;
    }

    public final CapturedContext context() {
        return context;
    }

    /** What was submitted; null once the task has ended. */
    public final @Nullable Object payload() {
        return payload;
    }
}
