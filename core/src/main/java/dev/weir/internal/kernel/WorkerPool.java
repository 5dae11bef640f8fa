package dev.weir.internal.kernel;

import dev.weir.internal.queue.TaskQueue;
import dev.weir.internal.spin.AdaptiveSpinWait;
import dev.weir.internal.spin.WarmUpThrottle;
import dev.weir.internal.task.Call;
import dev.weir.internal.task.PoolServices;
import dev.weir.internal.task.Task;
import dev.weir.internal.threads.ThreadSource;
import dev.weir.internal.time.PoolTimer;
import dev.weir.internal.util.Memory;
import dev.weir.internal.worker.WorkerState;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Queues ready tasks, and sees to it that a worker comes for them: one that is woken, or a new one. A queued call needs no
 * worker, only a permit from {@link Grants}.
 *
 * <p>No task is stranded, because both sides write first and then apply the same rule: a submitter queues its task and
 * calls {@link #balance}, and so does a worker after it has taken itself off the count. If memory runs out in between,
 * {@link Housekeeping} calls it again.
 */
final class WorkerPool implements WorkerState.CallbackCount {

    private static final String STARTING = "starting a thread";
    private static final BiConsumer<TaskQueue, Task> ADD = TaskQueue::add;

    // What each worker uses.
    final PoolView view;
    final TaskQueue queue;
    final WorkerCounts counts;
    final IdleWorkers idle;
    final RunState runState;
    final ThreadSource source;
    final ItemRunner items;
    final AdaptiveSpinWait spinWait;
    final WarmUpThrottle warmUp;

    final Permits permits;
    final Grants grants;

    private final CapacityCounter capacity;
    private final Shedder shedder;
    private final Consumer<Object> requeue = this::enqueueKept;

    WorkerPool(
            PoolView view,
            CapacityCounter capacity,
            TaskQueue queue,
            WorkerCounts counts,
            IdleWorkers idle,
            RunState runState,
            ThreadSource source,
            AdaptiveSpinWait spinWait,
            Shedder shedder) {
        this.view = view;
        this.capacity = capacity;
        this.queue = queue;
        this.counts = counts;
        this.permits = counts.permits;
        this.grants = new Grants(queue, permits, () -> view.limits().threads(), view::isHighRate, this::findWorker);
        this.idle = idle;
        this.runState = runState;
        this.source = source;
        this.items = new ItemRunner(view.pool(), runState, new Expiry(view));
        this.spinWait = spinWait;
        this.warmUp = new WarmUpThrottle(permits::held, capacity::freed);
        this.shedder = shedder;
    }

    /** Queues what the current thread is submitting. Throws if there is no memory or no thread for it. */
    void enqueueOwn(Object item) {
        queue.add(item);
        provideWorker(item);
    }

    /** Has the worker that is submitting the task take it next, unless an older task may be waiting. That worker still asks whether it may. */
    boolean tryKeepOnWorker(Task task) {
        WorkerState worker = WorkerState.current();
        boolean isNext = !queue.isScheduled() && !view.isPaused() && queue.isEmpty();
        return worker != null && isNext && worker.pendingStages().tryKeep(task, requeue);
    }

    private void enqueueKept(Object task) {
        enqueueReady((Task) task);
    }

    /** Queues a task that has a slot, and was deferred or kept until now. */
    void enqueueReady(Task task) {
        long deadline = task.deadline();
        Memory.retry(ADD, queue, task);
        provideWorker(null);
        view.pool().waiting().note(deadline); // The timer could not find it until now.
        if (!task.isWaiting()) {
            queue.remove(task); // Races with a cancellation that looked in the queue before the task was there.
        }
    }

    /** Like the JDK's pool, this adds a worker below the core size even if others idle. */
    private void provideWorker(@Nullable Object own) {
        idle.signal();
        Limits limits = view.limits();
        int workers = counts.size.get();
        if (workers < limits.threads() && !((workers >= limits.residents() || tryAdd(workers)) && tryBalance())) {
            shed(own);
        }
    }

    private void findWorker() {
        idle.signal();
        balance();
    }

    /** Starts whatever workers are missing. */
    void balance() {
        if (!tryBalance()) {
            shed(null);
        }
    }

    private void shed(@Nullable Object own) {
        view.pool().callbacks().beginWork();
        try {
            shedder.shed(own, this::tryBalance);
        } catch (OutOfMemoryError e) {
            // The tasks stay queued for the next attempt.
        } finally {
            view.pool().callbacks().endWork();
        }
    }

    /** False means that there is no worker and none could be started. */
    private boolean tryBalance() {
        for (int workers = counts.size.get(); isShort(workers); workers = counts.size.get()) {
            if (isUnsafeToStart()) {
                view.pool().background().execute(this::balance);
                break;
            }
            if (counts.size.compareAndSet(workers, workers + 1) && !start(workers + 1)) {
                return counts.size.get() > 0;
            }
        }
        return true;
    }

    /** Whether the tasks held outnumber the workers that can take them, and the queue's share under {@code queue-first}. */
    private boolean isShort(int workers) {
        Limits limits = view.limits();
        if (workers >= limits.threads()) {
            return false;
        }
        if (workers == 0) {
            return isTaskNext();
        }
        long mayWait = limits.settings().queueCapacity();
        if (limits.threadsFirst() || workers < limits.settings().coreSize()) {
            mayWait = Math.min(mayWait, capacity.deferredOrSpare());
        }
        long covered = workers + mayWait + (limits.hasCalls() ? permits.calls() : 0);
        // Slots first: a worker announces its callbacks before it frees its slot, so one of the two reads sees it.
        return (capacity.exceeds(covered) || capacity.exceeds(covered - counts.inCallbacks())) && isTaskNext();
    }

    /** A pool notes its first call before it queues that, so the queue is read first. */
    private boolean isTaskNext() {
        if (!view.hasWork()) {
            return false;
        }
        if (!view.limits().hasCalls()) {
            return true;
        }
        Object next = queue.peek();
        return next != null && !(next instanceof Call);
    }

    /** Starts workers up to this number, whether or not there is work. */
    void fill(int wanted) {
        int workers = counts.size.get();
        while (workers < wanted
                && source.lifetime() == ThreadSource.Lifetime.RESIDENT
                && !runState.isDrained()
                && tryAdd(workers)
                && counts.size.get() > workers) {
            workers = counts.size.get();
        }
    }

    /** Adds a worker unless the count has changed meanwhile. The result is as for {@link #tryBalance}. */
    private boolean tryAdd(int workers) {
        return isUnsafeToStart()
                || !counts.size.compareAndSet(workers, workers + 1)
                || start(workers + 1)
                || counts.size.get() > 0;
    }

    /** The user's thread factory might hold up the timer. */
    private boolean isUnsafeToStart() {
        return source.callsUserCode() && PoolTimer.isCurrentThread();
    }

    private boolean start(int newSize) {
        Worker worker = null;
        try {
            worker = new Worker(this);
            source.start(worker);
            counts.noteSize(newSize);
            return true;
        } catch (Throwable failure) {
            // A ForkJoinPool can throw after it has queued the worker, which one of its other threads may then run.
            if (worker != null && !worker.claim()) {
                return true;
            }
            counts.size.decrementAndGet();
            view.pool().log().hookFailed(STARTING, failure);
            runState.terminateIfDone();
            return false;
        }
    }

    /** Makes this thread one of the pool's. One that will run many items counts them on a stripe of its own. */
    WorkerState register() {
        boolean manyItems = source.lifetime() != ThreadSource.Lifetime.ONE_TASK;
        PoolServices pool = view.pool();
        var worker = new WorkerState(
                pool.id(), this, manyItems ? pool.statistics().stripes().borrow() : null);
        worker.attach();
        counts.states.add(worker);
        return worker;
    }

    @Override
    public boolean incrementIfItMatters() {
        boolean canGrow = counts.size.get() < view.limits().threads();
        if (canGrow) {
            counts.announcedCallbacks.incrementAndGet();
        }
        return canGrow;
    }

    @Override
    public void decrement() {
        counts.announcedCallbacks.decrementAndGet();
    }

    void unregister(WorkerState worker) {
        counts.states.remove(worker);
        worker.detach();
    }

    /** The worker may have been counted on for a task that came as it left. */
    void workerLeft() {
        grants.dispatch();
        runState.terminateIfDone();
    }
}
