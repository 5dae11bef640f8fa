package dev.weir.internal.kernel;

import dev.weir.Outcome;
import dev.weir.PoolSettings;
import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.queue.TaskQueue;
import dev.weir.internal.spin.AdaptiveSpinWait;
import dev.weir.internal.spin.YieldThrottle;
import dev.weir.internal.task.Abort;
import dev.weir.internal.task.Command;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.DroppedTask;
import dev.weir.internal.task.PoolServices;
import dev.weir.internal.task.Task;
import dev.weir.internal.task.TaskRun;
import dev.weir.internal.threads.ThreadSource;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.PoolTimer;
import dev.weir.internal.time.TimerTask;
import dev.weir.internal.util.Memory;
import dev.weir.internal.worker.PendingStages;
import dev.weir.internal.worker.WorkerState;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A pool's capacity, dispatch, workers and run state. It is itself the {@link Dispatcher} of tasks that wait for nothing
 * but a thread: claim a slot, join the queue, have a worker woken or started.
 *
 * <p>The other parts of a pool get only what they need of it: the {@link PoolView}, an {@link Admission} to submit through,
 * a {@link DeferringDispatcher} to extend, {@link Expiry}, {@link CompensationThreads}, or the thread limit.
 */
public final class Kernel implements Dispatcher {

    private static final BiFunction<Kernel, Runnable, Task> COMMAND = Kernel::command;

    static {
        Memory.preload(
                Task.class,
                TaskRun.class,
                DroppedTask.class,
                Abort.class,
                Command.class,
                CapturedContext.class,
                WorkerState.class,
                PendingStages.class,
                Worker.class,
                Rejections.class);
    }

    final PoolView view;
    final CapacityCounter capacity;
    final TaskQueue queue;
    final BlockedSubmitters blocked = new BlockedSubmitters();
    final WorkerCounts counts = new WorkerCounts();
    final RunState runState;
    final WorkerPool workers;
    final PoolTimer timer;

    private final PoolServices pool;
    private final YieldThrottle throttle;

    /** Set while the pool is built. */
    private Runnable onLimitsChanged = () -> {};

    /** Guarded by this. */
    private int threadLimit = Limits.FIRST_LIMIT;

    /** Whether nothing has set the limit yet. */
    private volatile boolean atFirstLimit = true;

    public Kernel(
            PoolServices pool,
            PoolSettings settings,
            TaskQueue queue,
            ThreadSource source,
            PoolTimer timer,
            YieldThrottle throttle) {
        this.pool = pool;
        this.queue = queue;
        this.timer = timer;
        this.throttle = throttle;
        capacity = new CapacityCounter(throttle::yieldAfterContention);
        AdaptiveSpinWait linger = AdaptiveSpinWait.forIdleWorker(throttle);
        var idle = new IdleWorkers(
                this::hasWork, chosen -> linger.await(chosen, BooleanSupplier::getAsBoolean), this::chooseSleeper);
        runState = new RunState(capacity, counts, idle, blocked, pool.callbacks());
        pool.callbacks().onIdle(runState::terminateIfDone);
        view = new PoolView(pool, Limits.of(settings, threadLimit, false), capacity, queue, counts, runState, source);
        workers = new WorkerPool(
                view,
                capacity,
                queue,
                counts,
                idle,
                runState,
                source,
                AdaptiveSpinWait.forTask(throttle),
                new Shedder(view, queue, this::asTask));

        pool.propagation().follow(settings);
        throttle.measureBy(capacity::freed);
        runState.onTermination(source::close);
    }

    private boolean hasWork() {
        return view.hasWork();
    }

    /**
     * On a crowded machine the operating system runs a waking thread at once only if that has had little time lately, so
     * spreading the work cuts the wait. It would keep surplus workers from timing out, so a pool that has some does not.
     */
    private <S> @Nullable S chooseSleeper(Deque<S> sleepers) {
        boolean takeTurns =
                throttle.isPaused() && counts.size.get() <= view.limits().residents();
        return takeTurns ? sleepers.pollLast() : sleepers.pollFirst();
    }

    // What the other parts are given.

    public PoolView view() {
        return view;
    }

    /** For the timer to run. */
    public TimerTask housekeeping() {
        return new Housekeeping(view, workers);
    }

    public Expiry expiry() {
        return new Expiry(view);
    }

    public CompensationThreads compensationThreads() {
        return new CompensationThreads(workers);
    }

    /** Call for each place where deferred tasks wait, so that shutdown and monitoring find them. */
    public void addBacklog(Backlog backlog) {
        view.addBacklog(backlog);
    }

    /** Starts workers up to this number, whether or not the queue is full. */
    public void growTo(int size) {
        workers.fill(size);
    }

    /** For a queue that has stopped holding tasks back. */
    public void wakeWorkers() {
        workers.grants.dispatch();
    }

    /** The action runs after each change of the limits. */
    public void onLimitsChanged(Runnable action) {
        onLimitsChanged = action;
    }

    // A task's way through.

    @Override
    public boolean tryAdmit(Task task) {
        boolean follows = task.followsOnWorker();
        if (!tryClaim(task)) {
            return false;
        }
        if (!(follows && workers.tryKeepOnWorker(task))) {
            workers.enqueueOwn(task);
        }
        return true;
    }

    /** Admits an action with no allocation, unless it is to be timed. If this returns false, offer it as a task. */
    public boolean tryAdmitBare(Runnable action) {
        Limits limits = view.limits();
        long ticket = limits.hasTimeLimit() || limits.deadline() != Clock.NEVER
                ? CapacityCounter.REFUSED
                : capacity.tryClaim(limits.bound());
        if (ticket == CapacityCounter.REFUSED) {
            return false;
        }
        int weight = view.sampler.weightOf(ticket);
        try {
            workers.enqueueOwn(weight == 0 ? action : admitted(command(action), weight, limits, false));
        } catch (OutOfMemoryError notQueued) {
            pool.statistics().countUnnamed(Outcome.REJECTED);
            runState.freeSlot();
            throw notQueued;
        }
        return true;
    }

    boolean tryClaim(Task task) {
        Limits limits = view.limits();
        long ticket = capacity.tryClaim(limits.boundFor(task));
        if (ticket != CapacityCounter.REFUSED) {
            admitted(task, view.sampler.weightOf(ticket), limits, false);
        }
        return ticket != CapacityCounter.REFUSED;
    }

    Task admitted(Task task, int weight, Limits limits, boolean deferred) {
        long now = weight > 0 || limits.hasTimeLimit() ? Clock.now() : 0;
        task.admit(now, weight, deferred);
        if (now != 0) {
            timer.wakeBy(now + limits.horizon());
        }
        return task;
    }

    @Override
    public void withdrawn(Task task, boolean wasDeferred) {
        if (wasDeferred) {
            capacity.undefer();
        } else {
            queue.remove(task);
        }
        runState.freeSlot();
    }

    @Override
    public void finished(Task task) {
        runState.freeSlot();
    }

    @Override
    public boolean isDirect() {
        return true;
    }

    @Override
    public PoolServices pool() {
        return pool;
    }

    /** Makes an item that has been taken from the queue fit to be withdrawn. */
    public Task asTask(Object item) {
        if (item instanceof Task task) {
            return task;
        }
        Task task = Memory.retry(COMMAND, this, (Runnable) item);
        task.admit(0, 0, false);
        return task;
    }

    private Task command(Runnable action) {
        return new Command(this, pool.statistics().labelOf(action), CapturedContext.EMPTY, action);
    }

    // Limits.

    /** Applies new settings, unless the ones in force are no longer {@code before}. */
    public boolean replaceSettings(PoolSettings before, PoolSettings after) {
        synchronized (this) {
            if (!view.limits().settings().equals(before)) {
                return false;
            }
            workers.source.resize(after.maxSize());
            pool.propagation().follow(after);
            if (!before.adaptive() || threadLimit >= before.maxSize()) {
                threadLimit = Integer.MAX_VALUE;
            }
            view.setLimits(Limits.of(after, threadLimit, view.limits().hasCalls()));
        }
        applyLimits();
        return true;
    }

    /** Holds an adaptive pool below {@code max-size}. A lower limit interrupts nothing: workers retire between tasks. */
    public void setThreadLimit(int limit) {
        synchronized (this) {
            threadLimit = limit;
            atFirstLimit = false;
            view.setLimits(
                    Limits.of(view.limits().settings(), limit, view.limits().hasCalls()));
        }
        applyLimits();
    }

    void noteFirstCall() {
        synchronized (this) {
            view.setLimits(Limits.of(view.limits().settings(), threadLimit, true));
        }
        applyLimits();
    }

    /**
     * The first follow-up lifts a new pool's limit. Its submitter may wait for it, and by the next tick more parents than {@code max-size} could
     * be queued ahead of their children. If this overwrites a limit that the controller has just set, its next tick sets that again.
     */
    void noteFollowUp() {
        view.followUps.increment(); // First, so that the controller does not put the first limit back.
        if (atFirstLimit && view.limits().isBelowMax()) {
            setThreadLimit(Integer.MAX_VALUE);
        }
    }

    /** How many tasks an adaptive pool has shown that it ends in a nanosecond; infinite if it knows of no bound. */
    public void setShownRate(double rate) {
        view.shownRate = rate;
    }

    /** Brings workers, blocked submitters and the timer in line with the limits. */
    public void applyLimits() {
        Limits limits = view.limits();
        onLimitsChanged.run();
        boolean pauseChanged = applyPause();
        workers.idle.wakeAll();
        blocked.wakeFirst();
        workers.fill(
                limits.settings().prestart()
                        ? Math.min(limits.threads(), limits.settings().coreSize())
                        : 0);
        workers.grants.dispatch();
        if (capacity.held() > 0 || pauseChanged) {
            timer.wakeBy(Clock.now());
        }
    }

    /** A pause races with a shutdown, which ends it for good. Each writes first, and the lock puts their looks in order. Tells of a change. */
    private boolean applyPause() {
        boolean paused;
        synchronized (this) {
            paused = view.limits().settings().paused() && !view.isShutdown();
            if (paused == queue.isPaused()) {
                return false;
            }
            if (paused) {
                view.notePaused(Clock.now());
            } else {
                view.noteResumed(Clock.now());
            }
            queue.setPaused(paused);
        }
        if (!paused) {
            wakeWorkers();
        }
        return true;
    }

    // Run state.

    /** The action runs just before the pool counts as terminated. */
    public void onTermination(Runnable action) {
        runState.onTermination(action);
    }

    public void shutdown() {
        runState.shutdown();
        applyPause();
    }

    /** Returns the tasks that will never start, with their futures failed. */
    public List<Runnable> shutdownNow() {
        runState.shutdown();
        runState.beginStop();
        try {
            var abandoned = new Abandonment(view, queue, this::asTask);
            runState.interruptWorkers(); // Only now, or they would race us for the queue.
            applyPause();
            return abandoned.endAll();
        } finally {
            runState.endStop();
        }
    }

    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return runState.awaitTermination(timeout, unit);
    }
}
