package dev.weir.internal.worker;

import dev.weir.Outcome;
import dev.weir.internal.mdc.Mdc;
import dev.weir.internal.naming.TaskClass;
import dev.weir.internal.stats.Label;
import dev.weir.internal.stats.Statistics;
import dev.weir.internal.stats.Stripes;
import org.jspecify.annotations.Nullable;

/**
 * A thread while it works for a pool. Beside its item, that is what it waits for, and whether it is <em>in callbacks</em>: running user code
 * after a task, with no slot. Only that thread writes here; others read.
 *
 * <p>A thread that makes a call has a state for the length of that call, on top of any that it had. So it can work for several pools
 * at once, and when it waits, it waits in all of them.
 */
public final class WorkerState extends ItemState {

    private static final ThreadLocal<@Nullable WorkerState> CURRENT = new ThreadLocal<>();

    private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
    private final PendingStages pendingStages = new PendingStages();
    private final PoolId pool;
    private final Stripes.@Nullable Stripe stripe;

    /** Null unless the thread is the pool's own. */
    private final @Nullable CallbackCount poolInCallbacks;

    private final boolean submitter;

    /** The state that this one lies on top of. */
    private @Nullable WorkerState below;

    /** Other threads may read a stale value. What they must not miss is in the pool's count. */
    private boolean inCallbacks;

    private boolean counted;
    private @Nullable LateWork lateWork;
    private @Nullable BeforeWait beforeWait;

    /** What the task that has just thrown counts as, until it is counted. It is kept here so that a failure needs no memory. */
    private @Nullable Outcome thrownAs;

    /** The timer's own. */
    private long sequenceAtLastTick;

    // Bare items come in runs of one class.
    private @Nullable Class<?> lastClass;

    @SuppressWarnings("NullAway.Init")
    private Label lastLabel;

    private volatile @Nullable Wait wait;

    public WorkerState(PoolId pool, @Nullable CallbackCount poolInCallbacks, Stripes.@Nullable Stripe stripe) {
        this(pool, poolInCallbacks, stripe, false);
    }

    private WorkerState(
            PoolId pool, @Nullable CallbackCount poolInCallbacks, Stripes.@Nullable Stripe stripe, boolean submitter) {
        this.pool = pool;
        this.submitter = submitter;
        this.poolInCallbacks = poolInCallbacks;
        this.stripe = stripe;
    }

    /** For a thread that runs one task for the pool but is not the pool's, as under {@code caller-runs}. */
    public static WorkerState submitter(PoolId pool) {
        return new WorkerState(pool, null, null, true);
    }

    /** For a thread that is about to run a call. */
    public static WorkerState caller(PoolId pool, Stripes.@Nullable Stripe stripe) {
        return new WorkerState(pool, null, stripe, false);
    }

    /** The innermost state in which this thread holds a permit. */
    public static @Nullable WorkerState current() {
        return skipSubmitters(CURRENT.get());
    }

    /** The next such state outside this one. Only the thread itself may ask. */
    public @Nullable WorkerState outer() {
        return skipSubmitters(below);
    }

    private static @Nullable WorkerState skipSubmitters(@Nullable WorkerState state) {
        return state != null && state.submitter ? skipSubmitters(state.below) : state;
    }

    /** Whether this thread is inside a task or a call of the pool, with a permit or under {@code caller-runs}. */
    public static boolean isCurrentThreadWithin(PoolId pool) {
        WorkerState top = CURRENT.get();
        return top != null && top.isWithin(pool);
    }

    /** Whether this state, or one below it, is the pool's. */
    public boolean isWithin(PoolId other) {
        return pool.equals(other) || (below != null && below.isWithin(other));
    }

    /** Puts this on top of the current thread's states, until {@link #exit}. */
    public void enter() {
        moveToCurrentThread();
        below = CURRENT.get();
        lateWork = below == null ? null : below.lateWork;
        CURRENT.set(this);
    }

    public void exit() {
        CURRENT.set(below);
        below = null; // The call's children keep this state.
    }

    /** Makes this the current thread's state, between two items. Any earlier thread is about to end. */
    public void attach() {
        moveToCurrentThread();
        CURRENT.set(this);
        Mdc.reset();
    }

    public void detach() {
        CURRENT.remove();
        if (stripe != null) {
            stripe.giveBack();
        }
    }

    // What the thread itself calls.

    public Label labelOf(Runnable bare, Statistics statistics) {
        if (bare.getClass() != lastClass) {
            lastLabel = statistics.labelOf(bare);
            lastClass = TaskClass.of(bare.getClass()).isWrapper() ? null : bare.getClass();
        }
        return lastLabel;
    }

    /** An idle worker must not keep a class, and so its loader, alive. */
    public void forgetLastClass() {
        lastClass = null;
    }

    /** Set for the length of a task and its callbacks. Other threads may read a stale value. */
    public void setLateWork(@Nullable LateWork lateWork) {
        this.lateWork = lateWork;
    }

    public @Nullable LateWork lateWork() {
        return lateWork;
    }

    public void setThrownAs(@Nullable Outcome outcome) {
        thrownAs = outcome;
    }

    public @Nullable Outcome thrownAs() {
        return thrownAs;
    }

    public void count(Label label, Outcome outcome) {
        label.count(outcome, stripe);
    }

    /** Call before freeing the slot, so that no submitter takes this worker for a free one. */
    public void enterCallbacks() {
        inCallbacks = true;
        counted = poolInCallbacks != null && poolInCallbacks.incrementIfItMatters();
    }

    public void leaveCallbacks() {
        inCallbacks = false;
        if (counted && poolInCallbacks != null) {
            counted = false;
            poolInCallbacks.decrement();
        }
    }

    /** Undoes what a task or its future's callbacks left on the thread, apart from an interrupt. */
    public void resetThread() {
        Mdc.reset();
        restoreLoader();
    }

    public void restoreLoader() {
        Thread own = Thread.currentThread();
        if (own.getContextClassLoader() != loader) {
            own.setContextClassLoader(loader);
        }
    }

    /** The action runs at most once. */
    public void setBeforeWait(@Nullable BeforeWait action) {
        beforeWait = action;
    }

    /** Lets go of whatever the awaited future may depend on. */
    public void prepareToWait() {
        BeforeWait action = beforeWait;
        beforeWait = null;
        if (action != null) {
            action.beforeWait();
        }
        pendingStages.release();
        WorkerState outer = outer();
        if (outer != null) {
            outer.prepareToWait();
        }
    }

    public void setWait(@Nullable Wait wait) {
        this.wait = wait;
    }

    // What any thread may ask.

    public boolean isActive() {
        return item() != null || inCallbacks;
    }

    /** For the timer, on each tick: whether the worker has been in callbacks since the last one. */
    public boolean checkHeldUp() {
        long sequence = sequence();
        boolean same = sequence == sequenceAtLastTick;
        sequenceAtLastTick = sequence;
        return pendingStages.releaseIfHeldUp() || (same && item() == null && inCallbacks);
    }

    public boolean isSubmitter() {
        return submitter;
    }

    public PendingStages pendingStages() {
        return pendingStages;
    }

    public PoolId pool() {
        return pool;
    }

    public @Nullable Wait currentWait() {
        return wait;
    }

    /** What a worker has to do before it parks on a future. */
    public interface BeforeWait {

        void beforeWait();
    }

    /** A pool's count of workers in callbacks. */
    public interface CallbackCount {

        /** Counts one more and returns true, unless the pool could not add a worker anyway. */
        boolean incrementIfItMatters();

        void decrement();
    }
}
