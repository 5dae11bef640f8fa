package dev.weir.internal.kernel;

import dev.weir.PoolSettings;
import dev.weir.PoolSnapshot.State;
import dev.weir.internal.queue.TaskQueue;
import dev.weir.internal.stats.Counter;
import dev.weir.internal.stats.Sampler;
import dev.weir.internal.task.PoolServices;
import dev.weir.internal.task.Task;
import dev.weir.internal.threads.ThreadSource;
import dev.weir.internal.worker.WorkerState;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The kernel's state, read-only outside it. Each number is a few reads that block nobody, so they agree with each other
 * only at rest.
 */
public final class PoolView {

    /** Even at a high rate, one of this many tasks is timed. */
    private static final int TIMED_WITHIN = 128;

    static final int BRIEF_QUEUE = 256;

    private final PoolServices pool;
    private final CapacityCounter capacity;
    private final TaskQueue queue;
    private final WorkerCounts workers;
    private final RunState runState;
    private final ThreadSource source;
    private final List<Backlog> backlogs = new CopyOnWriteArrayList<>();

    final Sampler sampler = new Sampler();
    final Counter followUps = new Counter();

    /** See {@link Kernel#setShownRate}. */
    volatile double shownRate = Double.POSITIVE_INFINITY;

    private volatile Limits limits;
    private volatile long pausedAt;
    private volatile long resumedAt;

    PoolView(
            PoolServices pool,
            Limits limits,
            CapacityCounter capacity,
            TaskQueue queue,
            WorkerCounts workers,
            RunState runState,
            ThreadSource source) {
        this.pool = pool;
        this.limits = limits;
        this.capacity = capacity;
        this.queue = queue;
        this.workers = workers;
        this.runState = runState;
        this.source = source;
    }

    void setLimits(Limits next) {
        limits = next;
    }

    void notePaused(long time) {
        pausedAt = time;
    }

    void noteResumed(long time) {
        resumedAt = time;
    }

    void addBacklog(Backlog backlog) {
        backlogs.add(backlog);
    }

    public PoolServices pool() {
        return pool;
    }

    public Limits limits() {
        return limits;
    }

    public State state() {
        return runState.state();
    }

    public boolean isShutdown() {
        return capacity.isClosed();
    }

    public boolean isPaused() {
        return queue.isPaused();
    }

    /** Whether this time lies in the last pause that has ended. */
    public boolean wasPausedAt(long time) {
        return pausedAt <= time && time <= resumedAt;
    }

    /** When the timer last looked at the pool. At a high rate that is less than a tick ago. */
    long lastTick() {
        return sampler.observedAt();
    }

    /** When the last pause ended; 0 if none has. */
    public long resumedAt() {
        return resumedAt;
    }

    // Tasks.

    public long submitted() {
        return capacity.submitted();
    }

    /** How many of those continued work that the pool had already accepted. */
    public long followUps() {
        return followUps.sum();
    }

    /** How many tasks have had a slot. */
    public long admitted() {
        return capacity.claimed();
    }

    /** How many tasks have freed their slot. */
    public long ended() {
        return capacity.freed();
    }

    public long held() {
        return capacity.held();
    }

    /** Cheaper than {@link #held}. */
    public boolean holdsMoreThan(long tasks) {
        return capacity.exceeds(tasks);
    }

    /** The tasks that wait for their key or their time. */
    public long deferred() {
        return capacity.deferred();
    }

    /** The tasks that run or wait for a thread. */
    public long runnable() {
        return capacity.runnable();
    }

    /** The tasks that wait, given how many can be running. One whose worker is on its way does not count. */
    public int queued(int threads) {
        long deferred = deferred();
        int running = isPaused() ? busyWorkers() : threads;
        return (int) (deferred + Math.max(queue.heldBack(), runnable() - running));
    }

    /** As {@link TaskQueue#heldBack}. */
    public long heldBack() {
        return queue.heldBack();
    }

    /** Whether an item is ready, and a permit is free for it. */
    boolean hasWork() {
        return !queue.isEmpty() && busyWorkers() < limits.threads();
    }

    public boolean isQueueEmpty() {
        return queue.isEmpty();
    }

    /** As {@link TaskQueue#visit}. */
    public void visitQueued(Predicate<Object> visitor) {
        queue.visit(visitor);
    }

    /** How long the oldest queued task has waited, in nanoseconds. */
    public long oldestWait(long now) {
        return oldestWait(this::visitQueued, now);
    }

    /** The same for any lists of tasks, each oldest first. */
    public static long oldestWait(Consumer<Predicate<Object>> lists, long now) {
        long[] oldest = {now};
        int[] untimed = {0};
        lists.accept(item -> {
            long since = item instanceof Task task ? task.since() : 0;
            if (since != 0) {
                oldest[0] = Math.min(oldest[0], since);
                untimed[0] = 0;
            }
            return since == 0 && ++untimed[0] < TIMED_WITHIN;
        });
        return now - oldest[0];
    }

    /** As {@link Backlog#visit}, for all of them. */
    public void visitDeferred(Predicate<Task> visitor) {
        backlogs.forEach(backlog -> backlog.visit(visitor));
    }

    /** Whether tasks end at so high a rate that only a sample of them is timed. */
    public boolean isHighRate() {
        return sampler.isHighRate();
    }

    /** Whether the pool runs tasks at a high rate, and holds few of them and far fewer than it could. */
    public boolean isQueueBrief() {
        return sampler.isHighRate() && !capacity.exceeds(Math.min(BRIEF_QUEUE, limits.bound() / 4)) && !isPaused();
    }

    /** At least how many tasks end in this time, if the pool has lately run tiny tasks at a high rate; else 0. */
    public long surelyEndWithin(long nanos) {
        return sampler.surelyEndWithin(nanos);
    }

    // Workers.

    /** The workers that have a thread, any compensation threads, and the threads that are running a call. */
    public Collection<WorkerState> workers() {
        return workers.everyone;
    }

    /** How many tasks and calls can be running now, with no further thread. */
    public int workerCount() {
        int own = workers.size.get();
        int callers = workers.permits.runningCalls();
        return callers == 0 ? own : Math.min(own + callers, Math.max(busyWorkers(), limits.threads()));
    }

    /** How many permits are held, by workers and by callers. */
    public int busyWorkers() {
        return workers.permits.held();
    }

    /** The workers that the pool has, or starts without waiting for a full queue. */
    public int availableWorkers() {
        Limits current = limits;
        int eager = current.threadsFirst()
                ? current.threads()
                : Math.max(1, current.settings().coreSize());
        return Math.min(current.threads(), Math.max(eager, workerCount()));
    }

    /**
     * How many workers a forecast may count on, for tasks of this run time. An adaptive limit may be a trial, or about to rise
     * because tasks have become slower. So this is as many as it takes to end tasks at the rate that the pool has shown.
     */
    public double expectedWorkers(double runNanos) {
        PoolSettings settings = limits.settings();
        double shown = settings.adaptive() ? Math.min(settings.maxSize(), shownRate * Math.max(1, runNanos)) : 0;
        return Math.max(availableWorkers(), shown);
    }

    /** Whether nothing more can start until something ends, or the pool grows. */
    public boolean isAllBusy() {
        return busyWorkers() >= (limits.hasCalls() ? limits.threads() : Math.max(1, workers.size.get()));
    }

    public int threadCount() {
        return source.threads(workers.size.get());
    }

    public int largestThreadCount() {
        workers.noteSize(threadCount());
        return workers.largest.get();
    }

    /** Whether the current thread belongs to this pool. */
    public boolean ownsCurrentThread() {
        WorkerState worker = WorkerState.current();
        return (worker != null && worker.isWithin(pool.id())) || source.ownsCurrentThread();
    }

    /** Whether a task runs or waits for a thread, or a worker is about to queue the next task of a key. */
    public boolean isWorking() {
        return busyWorkers() > 0 || runnable() > 0;
    }

    public boolean isQuiet() {
        long claimed = capacity.claimed();
        // In this order: a worker is busy from before its task's slot is freed until after it has claimed any others.
        return capacity.freed() == claimed
                && busyWorkers() == 0
                && pool.callbacks().isIdle()
                && capacity.claimed() == claimed;
    }

    /** For messages. */
    public Reading read() {
        PoolSettings settings = limits.settings();
        int size = workerCount();
        long active = isPaused() ? busyWorkers() : Math.min(size, Math.max(0, runnable() - heldBack()));
        return new Reading(size, settings.maxSize(), active, queued(size), settings.queueCapacity());
    }

    /** The numbers at one moment. */
    public record Reading(int threads, int maxSize, long active, int queued, int capacity) {

        @Override
        public String toString() {
            // Follow-ups have slots of their own, and a task may wait in the slot of a thread that has not started.
            String room = queued > capacity ? " with " + (queued - capacity) + " in spare slots" : " of " + capacity;
            return "threads " + threads + " of " + maxSize + ", active " + active + ", queued " + queued + room;
        }
    }
}
