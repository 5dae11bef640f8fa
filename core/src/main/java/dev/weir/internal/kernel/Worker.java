package dev.weir.internal.kernel;

import dev.weir.internal.kernel.IdleWorkers.Sleeper;
import dev.weir.internal.queue.TaskQueue;
import dev.weir.internal.spin.WarmUpThrottle;
import dev.weir.internal.task.Call;
import dev.weir.internal.task.Task;
import dev.weir.internal.threads.ThreadSource.Lifetime;
import dev.weir.internal.time.Clock;
import dev.weir.internal.util.Memory;
import dev.weir.internal.worker.WorkerState;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One worker's life: take an item, have it run, and when there is none, search, sleep or retire. */
final class Worker implements Runnable {

    /** How many tasks of one key a worker runs in a row while other tasks wait. */
    private static final int MAX_IN_A_ROW = 64;

    private final WorkerPool pool;
    private final PoolView view;
    private final WorkerCounts counts;
    private final TaskQueue queue;
    private final Lifetime lifetime;
    private final WarmUpThrottle.Batch batch;
    private final AtomicBoolean claimed = new AtomicBoolean();

    private @Nullable WorkerState state;

    /** Whether it holds a permit, which it does from finding an item until it finds the queue empty. */
    private boolean busy;

    private boolean searcher;
    private boolean retired;
    private @Nullable Sleeper sleeper;

    /** When this worker first went to sleep after its last item; 0 if it has not. */
    private long idleSince;

    Worker(WorkerPool pool) {
        this.pool = pool;
        this.view = pool.view;
        this.counts = pool.counts;
        this.queue = pool.queue;
        this.lifetime = pool.source.lifetime();
        this.batch = pool.warmUp.new Batch();
    }

    /** Decides between starting and being called off. */
    boolean claim() {
        return claimed.compareAndSet(false, true);
    }

    @Override
    public void run() {
        if (claim()) {
            work();
        }
    }

    private void work() {
        boolean goesOn = false;
        try {
            for (int attempt = 1; ; attempt++) {
                try {
                    goesOn = workOnThisThread();
                    return;
                } catch (OutOfMemoryError e) {
                    stopSearching(); // The worker holds no item at this point, and this is all else that it can hold.
                    Memory.await(attempt, e);
                }
            }
        } finally {
            if (!goesOn) {
                leave();
            }
        }
    }

    /** Tells whether another thread goes on as this worker. */
    private boolean workOnThisThread() {
        if (state == null) {
            state = pool.register();
        } else {
            state.attach();
        }
        WorkerState own = state;
        if (lifetime == Lifetime.ONE_TASK) {
            return runNext(own) && tryGoOnInFreshThread();
        }
        while (runNext(own)) {
            // Each item lives in a frame of its own, so that a sleeping worker keeps none alive.
        }
        return false;
    }

    /** While tasks wait, this is cheaper than leaving and having a new worker start. */
    private boolean tryGoOnInFreshThread() {
        if (queue.isEmpty()) {
            return false;
        }
        try {
            pool.source.start(this::work);
            return true;
        } catch (RuntimeException | OutOfMemoryError noThread) {
            return false;
        }
    }

    private boolean runNext(WorkerState own) {
        if (counts.tryRetire(view.limits().threads())) {
            retired = true;
            return false;
        }
        batch.yieldIfDue();
        Object item = take(own);
        if (item == null && lifetime == Lifetime.RESIDENT) {
            item = awaitItem(own);
        }
        if (item == null) {
            return false;
        }
        if (view.limits().hasCalls()) {
            dispatchRest();
        }
        Task next = run(item, own);
        for (int inARow = 1; next != null && mayRunNext(inARow); inARow = Math.min(inARow + 1, MAX_IN_A_ROW)) {
            pool.balance(); // A submitter may have seen this worker as free, between the two tasks.
            next = run(next, own);
        }
        if (next != null) {
            pool.enqueueReady(next);
        }
        return true;
    }

    private @Nullable Task run(Object item, WorkerState own) {
        batch.countTask();
        return pool.items.run(item, own);
    }

    /** Returns an item, and holds a permit for it; or returns null, and holds none. */
    private @Nullable Object take(WorkerState own) {
        if (busy && isOverLimit()) {
            releasePermit();
        }
        while (busy || tryAcquirePermit(own)) {
            Object item = queue.poll();
            if (item instanceof Call call) {
                busy = !pool.grants.tryGrant(call, pool.grants.release);
            } else if (item != null) {
                return item;
            } else {
                releasePermit(); // Somebody may have failed to get it, so the loop looks at the queue once more.
            }
        }
        return null;
    }

    private boolean tryAcquirePermit(WorkerState own) {
        busy = !queue.isEmpty() && pool.permits.tryAcquire(view.limits().threads());
        if (busy) {
            own.readClock(Clock.now());
        }
        return busy;
    }

    private void releasePermit() {
        if (busy) {
            busy = false;
            pool.permits.release();
        }
    }

    /** Surplus workers retire when the limit falls, but callers may hold the permits that are left. */
    private boolean isOverLimit() {
        Limits limits = view.limits();
        return limits.hasCalls() && pool.permits.held() > limits.threads();
    }

    private void dispatchRest() {
        try {
            pool.grants.dispatch();
        } catch (OutOfMemoryError e) {
            // This worker holds an item, which must not be lost. The timer dispatches too.
        }
    }

    /**
     * Keys take turns, unless nobody else waits, or tasks are so tiny that taking turns would be most of their cost. A kept stage is older
     * than all that is queued.
     */
    private boolean mayRunNext(int inARow) {
        return lifetime != Lifetime.ONE_TASK
                && !view.isPaused()
                && !queue.isScheduled()
                && (queue.isEmpty()
                        || (inARow < MAX_IN_A_ROW && view.sampler.isHighRate() && !pool.permits.hasWaitingCalls()))
                && counts.size.get() <= view.limits().threads()
                && !isOverLimit();
    }

    /** Returns null once this worker has retired. */
    private @Nullable Object awaitItem(WorkerState own) {
        searcher = pool.idle.tryBecomeSearcher();
        idleSince = 0;
        while (true) {
            Object item = take(own);
            if (item == null && searcher && pool.spinWait.await(view, PoolView::hasWork)) {
                continue;
            }
            if (item != null) {
                stopSearching();
                return item;
            }
            if (idleSince == 0) {
                idleSince = Clock.now();
                own.forgetLastClass();
            }
            searcher = pool.idle.sleep(sleeper(), searcher);
            if (counts.tryRetire(searcher ? view.limits().threads() : workersToKeep())) {
                retired = true;
                return null;
            }
        }
    }

    private Sleeper sleeper() {
        if (sleeper == null) {
            sleeper = new Sleeper(this::nanosLeft);
        }
        return sleeper;
    }

    /** How long an idle worker stays. At most the residents ever sleep without limit, since they ask after the others. */
    private long nanosLeft() {
        Limits limits = view.limits();
        if (counts.size.get() > workersToKeep()) {
            return 0;
        }
        if (counts.size.get() <= limits.residents()) {
            return Long.MAX_VALUE;
        }
        long keepAlive = limits.settings().keepAlive().toNanos();
        long left = idleSince + keepAlive - Clock.now();
        // Overdue but kept: the last worker, while tasks are deferred.
        return left > 0 ? left : Math.max(keepAlive, Limits.TICK);
    }

    private int workersToKeep() {
        if (pool.runState.isDrained()) {
            return 0;
        }
        Limits limits = view.limits();
        if (counts.size.get() <= limits.residents()
                || Clock.now() - idleSince < limits.settings().keepAlive().toNanos()) {
            return limits.threads();
        }
        // The last worker stays for deferred tasks: it keeps the JVM alive, and its successor might fail to start.
        return Math.max(limits.residents(), view.deferred() > 0 ? 1 : 0);
    }

    private void stopSearching() {
        if (searcher) {
            searcher = false;
            pool.idle.stopSearching();
        }
    }

    private void leave() {
        stopSearching();
        releasePermit();
        if (state != null) {
            pool.unregister(state);
            state.clearInterrupt(); // Waits for a late cancellation, which must not reach a ForkJoinPool's next work.
        }
        if (!retired) {
            counts.tryRetire(0);
        }
        Thread.interrupted();
        pool.workerLeft();
    }
}
