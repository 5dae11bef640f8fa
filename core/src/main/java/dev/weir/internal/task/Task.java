package dev.weir.internal.task;

import dev.weir.Outcome;
import dev.weir.internal.queue.Handles;
import dev.weir.internal.queue.Removable;
import dev.weir.internal.stats.Label;
import dev.weir.internal.time.Clock;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * The life of a task, however it came in. Subclasses say how to run the payload and how to end the future.
 *
 * <pre>
 * PARKED -> READY -> RUNNING -> FINISHED
 *    |        |         '-> [UNWANTED] -> [OVERDUE] -> [INTERRUPTING -> INTERRUPTED or OVERRAN]
 *    v        v                                                              |
 *    DISOWNED <--------------------------------------------------------------'
 * </pre>
 *
 * Steps in brackets can be skipped. A parked task waits for its key or its time, a ready one for a thread. An unwanted
 * task runs on although its future has ended, and an overdue one has run past its limit. A finished task ends its own
 * future; that of a disowned one is ended by whoever gave up on it. Invariants:
 *
 * <ul>
 *   <li>Every step is a compare-and-set, and the thread that makes the last one frees the place. So there is one
 *       outcome, and the place is freed once.
 *   <li>The outcome is counted and the place is freed before the future ends, unless the task is still running then.
 *   <li>A task cannot finish while it is INTERRUPTING, so an interrupt meant for it never reaches the next one.
 * </ul>
 *
 * <p>The fields are packed so that a task with its future takes 48 bytes.
 */
public abstract class Task extends Removable {

    private static final byte READY = 0;
    private static final byte PARKED = 1;
    private static final byte RUNNING = 2;
    private static final byte UNWANTED = 3;
    private static final byte OVERDUE = 4;
    private static final byte INTERRUPTING = 5;
    private static final byte INTERRUPTED = 6;
    private static final byte OVERRAN = 7;
    private static final byte FINISHED = 8;
    private static final byte DISOWNED = 9;

    private static final VarHandle STATE = Handles.field(MethodHandles.lookup(), "state", byte.class);

    private final Route route;
    private final Label label;
    private volatile byte state;
    private @Nullable Object payload;
    private Context context;

    // Written on admission, before the task is queued or parked.
    private boolean placed;
    private byte weight;
    private long since;

    protected Task(Route route, Label label, Context context, Object payload) {
        this.route = route;
        this.label = label;
        this.context = context;
        this.payload = payload;
    }

    /** Runs the payload. */
    protected abstract @Nullable Object compute(Object payload) throws Throwable;

    /** Ends the future, if there is one, and tells whether it took the result. This may run user code. */
    protected boolean succeed(@Nullable Object result) {
        return true;
    }

    /** Whether the future can be cancelled without {@link #giveUp}. Then a success is counted only once it has won. */
    protected boolean canBeCancelledUnseen() {
        return false;
    }

    /** Ends the future with what the task threw. This may run user code. */
    protected void fail(Throwable thrown) {}

    /** Ends the future of a task that the pool gave up on. This may run user code. */
    protected void abort(Throwable reason) {}

    /** The future that {@link #abort} ends, if there is one. */
    protected @Nullable Future<?> future() {
        return null;
    }

    /** Whether the decorators see what the task throws, because no future catches it. */
    protected boolean throwsToDecorators() {
        return false;
    }

    /** Told that the submitter is about to get this exception. Only a future that the submitter lacks has to end. */
    public void refused(Throwable reason) {}

    /** Whether {@link #abort} can tell whoever waits. If not, the task is refused by throwing and is never evicted. */
    public boolean isDroppable() {
        return true;
    }

    /** Whether the payload ends the future by itself, so that an interrupt could reach it ahead of {@link #abort}. */
    public boolean endsOwnFuture() {
        return false;
    }

    /** Whether ending the future can reach user code. */
    protected boolean hasCallbacks() {
        return true;
    }

    /** Whether this continues work that the pool has already accepted. */
    public boolean isFollowUp() {
        Context.Parent parent = context.parent();
        return parent != null && parent.runner().serves(route.host());
    }

    /** What stands for the task in the list that {@code shutdownNow} returns. Ask before withdrawing it. */
    public Runnable asRunnable() {
        return payload instanceof Runnable runnable ? runnable : () -> {};
    }

    /** Records that the task has a place. A time of 0 means that it is not timed. */
    public final void admit(long time, int sampleWeight, boolean parked) {
        placed = true;
        since = time;
        weight = (byte) sampleWeight;
        if (parked) {
            STATE.set(this, PARKED);
        }
    }

    /** Races with {@link #withdraw}. */
    public final boolean unpark() {
        return STATE.compareAndSet(this, PARKED, READY);
    }

    /** Ends a task that has not started, for a submitter who will know: it cancelled, or is about to be refused. */
    public final boolean withdraw(Outcome outcome) {
        Context own = disown(outcome);
        if (own != null) {
            route.host().dropped(label, own, outcome);
        }
        return own != null;
    }

    /** Ends a task that has not started, without its submitter's knowledge. Returns null if it is too late. */
    public final @Nullable DroppedTask drop(Outcome outcome) {
        Context own = disown(outcome);
        return own == null ? null : new DroppedTask(this, outcome, own);
    }

    /** Races with the start. The winner gets the task's context. */
    private @Nullable Context disown(Outcome outcome) {
        for (byte seen = state; seen <= PARKED; seen = state) {
            if (STATE.compareAndSet(this, seen, DISOWNED)) {
                Context own = context;
                label.count(outcome);
                forgetPayload();
                if (placed) {
                    route.withdrawn(this, seen == PARKED);
                }
                return own;
            }
        }
        return null;
    }

    /** Fails the future on one of the pool's threads, so that its callbacks run in the task's own context. */
    public final void abortIn(Context own, Throwable reason) {
        if (hasCallbacks()) {
            route.host().runRegardless(own, () -> abort(reason));
        } else {
            abort(reason);
        }
    }

    /**
     * Called before the future is ended from outside. Returns false if the task has just finished, in which case its
     * own result is moments from reaching the future.
     */
    public final boolean giveUp(boolean interrupt) {
        if (!withdraw(Outcome.CANCELLED)) {
            if (interrupt) {
                interrupt(RUNNING, INTERRUPTED);
            } else {
                STATE.compareAndSet(this, RUNNING, UNWANTED);
            }
        }
        return state != FINISHED;
    }

    /** Settles that the task has run too long, leaving its future to the caller. Races with the finish. */
    public final boolean markOverdue() {
        if (!STATE.compareAndSet(this, RUNNING, OVERDUE) && !STATE.compareAndSet(this, UNWANTED, OVERDUE)) {
            return false;
        }
        label.count(Outcome.TIMED_OUT); // Now, since the task may never return.
        return true;
    }

    public final void interruptOverdue() {
        interrupt(OVERDUE, OVERRAN);
    }

    private void interrupt(byte from, byte to) {
        if (STATE.compareAndSet(this, from, INTERRUPTING)) {
            try {
                ((Runner) Objects.requireNonNull(whereabouts)).thread().interrupt();
            } finally {
                state = to;
            }
        }
    }

    /** Runs the task on a thread that is not the pool's, and leaves that thread as it was. */
    public final void runAsGuest() {
        Host host = route.host();
        host.propagation().runAndRestore(() -> run(Runner.guest(host), 0));
    }

    /** Runs the task in place of queueing it. */
    public void runOnCaller() {
        runAsGuest();
    }

    /**
     * Runs the task, unless it has been withdrawn. The caller took it out of the queue or over from its route, so
     * nobody else starts it.
     *
     * @param start the time now, or 0 if the task is not timed
     * @return a task that was waiting for this one, which the caller has to run or queue
     */
    public final @Nullable Task run(Runner runner, long start) {
        whereabouts = runner; // Published by the next step, for whoever interrupts.
        if (!STATE.compareAndSet(this, READY, RUNNING)) {
            whereabouts = null;
            return null;
        }
        if (start != 0) {
            runner.readClock(start);
            if (weight > 0) {
                label.recordWait(start - since, weight);
            }
        }
        runner.begin(this);
        if (context == Context.EMPTY && !runner.isGuest()) {
            return finish(runner, perform(runner), start, false);
        }
        return new RunInContext(runner, start).call();
    }

    private @Nullable Object perform(Runner runner) {
        Host host = route.host();
        boolean observed = !host.listeners().isEmpty();
        if (observed) {
            host.beforeTask(label);
        }
        Object result;
        Throwable failure = null;
        try {
            result = compute(Objects.requireNonNull(payload));
        } catch (Throwable thrown) {
            failure = Failures.unwrap(thrown);
            // A task that we interrupted is expected to throw.
            result = new Thrown(
                    thrown, state >= INTERRUPTING ? Outcome.CANCELLED : runner.judge(label, context, thrown));
        }
        if (observed) {
            host.afterTask(label, failure);
        }
        return result;
    }

    /** Inside decorators the next task of a key is left waiting: it must not overtake what they do last, such as a commit. */
    private @Nullable Task finish(Runner runner, @Nullable Object result, long start, boolean insideDecorators) {
        if (weight > 0) {
            long end = Clock.now();
            label.recordRun(end - start, weight);
            runner.readClock(end);
        }
        byte last = leaveRunningStates();
        if (last >= INTERRUPTED) {
            Thread.interrupted();
        }
        runner.end();
        runner.restoreLoader();
        whereabouts = null;
        forgetPayload();
        boolean undecided = last == RUNNING && !(result instanceof Thrown) && canBeCancelledUnseen();
        if (last != OVERDUE && last != OVERRAN && !undecided) {
            Outcome returned = last == RUNNING ? Outcome.SUCCEEDED : Outcome.CANCELLED;
            runner.count(label, result instanceof Thrown thrown ? thrown.outcome() : returned);
        }
        if (placed) {
            route.finished(this);
        }
        Task next = insideDecorators ? null : next();
        boolean completed = last == RUNNING && complete(runner.deferredStages(), result, insideDecorators);
        if (undecided) {
            runner.count(label, completed ? Outcome.SUCCEEDED : Outcome.CANCELLED);
        }
        return next;
    }

    private @Nullable Task next() {
        return placed ? route.next(this, !hasCallbacks()) : null;
    }

    private boolean complete(DeferredStages stages, @Nullable Object result, boolean insideDecorators) {
        stages.beginCompletion(insideDecorators);
        try {
            if (result instanceof Thrown thrown) {
                fail(thrown.exception());
                return true;
            }
            return succeed(result);
        } finally {
            stages.endCompletion();
        }
    }

    private byte leaveRunningStates() {
        while (true) {
            byte seen = state;
            if (seen == INTERRUPTING) {
                Thread.yield();
            } else if (STATE.compareAndSet(this, seen, seen == RUNNING ? FINISHED : DISOWNED)) {
                return seen;
            }
        }
    }

    /** The user may keep the future for a long time. */
    private void forgetPayload() {
        payload = null;
        context = Context.EMPTY;
    }

    public final boolean isWaiting() {
        return state <= PARKED;
    }

    public final boolean isParked() {
        return state == PARKED;
    }

    /** The thread that runs the task, if it is running. */
    public final @Nullable Runner runner() {
        return !isWaiting() && whereabouts instanceof Runner runner ? runner : null;
    }

    /** Whether {@link #markOverdue} could still succeed. */
    public final boolean canBecomeOverdue() {
        byte seen = state;
        return seen == RUNNING || seen == UNWANTED;
    }

    /** When the wait for a thread began; 0 if the task is not timed. */
    public final long since() {
        return since;
    }

    public final Route route() {
        return route;
    }

    public final Label label() {
        return label;
    }

    public final Context context() {
        return context;
    }

    /** What was submitted; null once the task has ended. */
    public @Nullable Object payload() {
        return payload;
    }

    /** One run inside the task's context. A future that the pool completes is completed there too, as on Spring. */
    private final class RunInContext implements Runnable {

        private final Runner runner;
        private final long start;
        private final Context own = context;
        private @Nullable Object result;
        private boolean finished;
        private @Nullable Task next;

        RunInContext(Runner runner, long start) {
            this.runner = runner;
            this.start = start;
        }

        @Nullable
        Task call() {
            try {
                own.run(this);
            } catch (Throwable fromPropagator) {
                result = new Thrown(fromPropagator, runner.judge(label, own, fromPropagator));
            }
            if (!finished) {
                return finish(runner, result, start, false);
            }
            return own.isDecorated() ? next() : next;
        }

        @Override
        public void run() {
            result = perform(runner);
            if (future() != null && !endsOwnFuture()) {
                finished = true;
                next = finish(runner, result, start, own.isDecorated());
            } else if (result instanceof Thrown thrown && own.isDecorated() && throwsToDecorators()) {
                throw Failures.rethrow(thrown.exception());
            }
        }
    }

    private record Thrown(Throwable exception, Outcome outcome) {}
}
