package dev.weir.internal.worker;

import dev.weir.Outcome;
import dev.weir.internal.mdc.Mdc;
import dev.weir.internal.naming.TaskClass;
import dev.weir.internal.stats.Label;
import dev.weir.internal.stats.Statistics;
import dev.weir.internal.stats.Stripes;
import dev.weir.internal.util.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A thread while it works for a pool: what it runs, since when, and what it waits for. Only that thread writes here;
 * others read.
 *
 * <p>What it runs is an <em>item</em>: a task, or a bare {@code Runnable} that needs no future, context, clock or listener,
 * and so needs no allocation either. A bare call's item is its label. After a task it may be <em>in callbacks</em>: running user code with no slot.
 *
 * <p>A thread that makes a call has a state for the length of that call, on top of any that it had. So it can work for several pools
 * at once, and when it waits, it waits in all of them.
 */
public final class WorkerState {

    private static final int MAX_FRAMES = 40;

    private static final ThreadLocal<@Nullable WorkerState> CURRENT = new ThreadLocal<>();
    private static final VarHandle ITEM = Handles.field(MethodHandles.lookup(), "item", Object.class);
    private static final VarHandle SEQUENCE = Handles.field(MethodHandles.lookup(), "sequence", long.class);

    /** It begins at the time, so that an id from before a restart names no task after it. */
    private static final AtomicLong SERIALS = new AtomicLong(System.currentTimeMillis() * 1000);

    private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
    private final PendingStages pendingStages = new PendingStages();
    private final PoolId pool;
    private final Stripes.@Nullable Stripe stripe;

    /** Null unless the thread is the pool's own. */
    private final @Nullable CallbackCount poolInCallbacks;

    private final boolean submitter;

    /** The state that this one lies on top of. */
    private @Nullable WorkerState below;

    @SuppressWarnings("UnusedVariable") // Through ITEM.
    private @Nullable Object item;

    /** Counts each beginning and each end of an item, so it is odd while one runs. */
    private long sequence;

    /** While this is set the worker starts no item, so that an interrupt cannot reach the wrong one. */
    private volatile boolean interrupting;

    /** The sequence number of the last bare item that was interrupted. */
    private volatile long interruptedAt;

    /** 0 until somebody asks. Guarded by this. */
    private long serial;

    /** Published by the item. An untimed item inherits the last reading, which at a high rate is moments old. */
    private long startedAt;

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

    private volatile Thread thread = Thread.currentThread();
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
        if (!thread.equals(Thread.currentThread())) {
            thread = Thread.currentThread();
        }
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
        thread = Thread.currentThread();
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

    /** Call before each item. */
    public void clearInterrupt() {
        awaitInterrupter();
        Thread.interrupted();
    }

    /** Returns the sequence number of the last bare item that was interrupted. */
    public long awaitInterrupter() {
        while (interrupting) {
            Thread.yield();
        }
        return interruptedAt;
    }

    /** Whether the bare item that is running has been cancelled. */
    public boolean wasInterrupted() {
        return interruptedAt == sequence;
    }

    public void readClock(long now) {
        startedAt = now;
        VarHandle.storeStoreFence(); // Ahead of the item, or run-timeout could judge a task by its predecessor's start.
    }

    public void begin(Object next) {
        SEQUENCE.setOpaque(this, sequence + 1);
        ITEM.setOpaque(this, next);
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

    public void end() {
        ITEM.setOpaque(this, null);
        SEQUENCE.setOpaque(this, sequence + 1);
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

    public @Nullable Object item() {
        return ITEM.getAcquire(this);
    }

    public long sequence() {
        return (long) SEQUENCE.getAcquire(this);
    }

    /**
     * The item with this sequence number, if it is running. The two fields are written in no order, but an atomic update lies
     * between one item's end and the next one's beginning. So an item that is read between two sights of its number is its own.
     */
    public @Nullable Object itemAt(long number) {
        Object seen = sequence() == number && number % 2 == 1 ? item() : null;
        return sequence() == number ? seen : null;
    }

    /** No other worker in this JVM has it. */
    public synchronized long serial() {
        if (serial == 0) {
            serial = SERIALS.incrementAndGet();
        }
        return serial;
    }

    /**
     * Interrupts the bare item with this sequence number, if it is running. That races with its end: we set our flag and then
     * look at the number, and the worker changes the number and then calls {@link #clearInterrupt}.
     */
    public synchronized boolean interruptBare(long number) {
        interrupting = true;
        try {
            VarHandle.fullFence();
            boolean running = itemAt(number) != null;
            if (running) {
                interruptedAt = number;
                thread.interrupt();
            }
            return running;
        } finally {
            interrupting = false;
        }
    }

    /** Read this after the item: it is then that item's start, or a later one. */
    public long startedAt() {
        return startedAt;
    }

    public boolean isActive() {
        return item() != null || inCallbacks;
    }

    /** For the timer, on each tick: whether the worker has been in callbacks since the last one. */
    public boolean checkHeldUp() {
        boolean same = sequence == sequenceAtLastTick;
        sequenceAtLastTick = sequence;
        return pendingStages.releaseIfHeldUp() || (same && item() == null && inCallbacks);
    }

    public boolean isSubmitter() {
        return submitter;
    }

    /** Whether the thread is parked on one of the JDK's futures, which does not say on which. */
    public boolean isInJdkJoin() {
        Object blocker = LockSupport.getBlocker(thread);
        return blocker != null && blocker.getClass().getNestHost() == CompletableFuture.class;
    }

    /** The top of the thread's stack. */
    public List<StackTraceElement> frames() {
        return Arrays.stream(thread.getStackTrace()).limit(MAX_FRAMES).toList();
    }

    /** The same without the frames of the JDK and of Weir at the top, so that it begins in the user's code. */
    public List<StackTraceElement> userFrames() {
        return Arrays.stream(thread.getStackTrace())
                .dropWhile(frame -> "java.base".equals(frame.getModuleName())
                        || frame.getClassName().startsWith("dev.weir.internal."))
                .limit(MAX_FRAMES)
                .toList();
    }

    public PendingStages pendingStages() {
        return pendingStages;
    }

    public Thread thread() {
        return thread;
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
