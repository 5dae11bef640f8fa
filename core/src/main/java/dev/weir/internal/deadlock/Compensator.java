package dev.weir.internal.deadlock;

import dev.weir.PoolSettings;
import dev.weir.internal.kernel.CompensationThreads;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.stats.Counter;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.worker.GroupKey;
import dev.weir.internal.worker.PoolId;
import dev.weir.internal.worker.WorkerState;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a pool's queued tasks on compensation threads. A blocked worker lends its right to run, and such a thread borrows
 * one, so no more than the thread limit run unblocked. A waiter whose wait has ended never waits to get its right back; if
 * the borrower is still at work, the balance is negative until that ends.
 */
final class Compensator {

    static final int MAX_THREADS = 256;
    static final PoolId.Key<Compensator> OF_POOL = new PoolId.Key<>();

    private final PoolView view;
    private final CompensationThreads threads;
    private final AtomicInteger lent = new AtomicInteger();
    private final AtomicInteger running = new AtomicInteger();
    private final Counter rescued = new Counter();

    Compensator(PoolView view, CompensationThreads threads) {
        this.view = view;
        this.threads = threads;
    }

    static Compensator of(Task task) {
        return OF_POOL.get(task.pool().id());
    }

    static Compensator of(WorkerState worker) {
        return OF_POOL.get(worker.pool());
    }

    boolean hasRunTimeout() {
        return view.limits().runTimeout() != Clock.NEVER;
    }

    boolean hasQueueTimeout() {
        return view.limits().queueTimeout() != Clock.NEVER;
    }

    void lend() {
        lent.incrementAndGet();
    }

    void takeBack() {
        lent.decrementAndGet();
    }

    boolean isAnyBlocked() {
        return lent.get() > 0;
    }

    /** The threads of which one has to finish before a queued task starts; or nothing if one of them runs, idles or is still starting. */
    Collection<WorkerState> threadsIfAllBlocked() {
        if (view.limits().hasCalls()) {
            // A worker may idle for want of a permit, and a free permit is sure to find a worker.
            return !view.isAllBusy() || lent.get() < view.busyWorkers() || movesWithoutRescue()
                    ? List.of()
                    : view.workers().stream()
                            .filter(thread -> thread.currentWait() != null || thread.isActive())
                            .toList();
        }
        int workers = view.workerCount();
        return lent.get() < workers || view.workers().size() < workers || movesWithoutRescue()
                ? List.of()
                : view.workers();
    }

    /** Whether tasks wait although a permit is free, so that a pool without sharing would not be stuck. */
    private boolean keepsPermitsFree() {
        return view.limits().hasCalls() && !view.isAllBusy();
    }

    /** Whether a task that no cap holds back is waiting for its group's share, and could be rescued from that. */
    boolean holdsBackByShare() {
        return view.heldBack() > 0
                && keepsPermitsFree()
                && isAnyBlocked()
                && isEnabled()
                && !view.isPaused()
                && running.get() < MAX_THREADS;
    }

    List<WorkerState> threadsOf(@Nullable GroupKey group) {
        return view.workers().stream()
                .filter(thread -> thread.item() instanceof Task task && Objects.equals(task.group(), group))
                .toList();
    }

    /** A paused pool moves when it is resumed. An adaptive one that cannot be rescued moves when it raises its limit. */
    private boolean movesWithoutRescue() {
        return view.isPaused() || (mayAddWorker() && (!isEnabled() || running.get() == MAX_THREADS));
    }

    /** If so, a fixed pool of the same size would not be stuck, so the application is not at fault. */
    private boolean isBelowMax() {
        return view.limits().isBelowMax();
    }

    /** Races with a rise of the limit, which the workers only follow: until then, all that there are may be blocked. */
    private boolean mayAddWorker() {
        PoolSettings settings = view.limits().settings();
        return isBelowMax() || (settings.adaptive() && view.workerCount() < settings.maxSize());
    }

    /** Whether the pool's settings allow a rescue, or else a failed wait. */
    boolean isEnabled() {
        return view.limits().settings().deadlockRescue();
    }

    /**
     * Has the tasks run while they are wanted. Returns why not, or null if the pool is now sure to move.
     *
     * @param heldBack whether a task waits for its cap, and not for just any thread
     * @param onFirst runs before the first task that is really rescued
     * @param afterwards runs on the compensation thread, once it has given its right back
     */
    @Nullable
    String rescue(
            Iterator<Task> tasks, boolean heldBack, BooleanSupplier wanted, Runnable onFirst, Runnable afterwards) {
        String pool = "pool '" + view.pool().name() + "'";
        if (view.isPaused()) {
            return null;
        }
        if (promisesOrder(view.limits().settings())) {
            return "running the awaited task now would break the order of " + pool + ", which has one thread";
        }
        if (!tryCountThread()) {
            return isBelowMax() ? null : pool + " has all its " + MAX_THREADS + " compensation threads in use";
        }
        if (lent.getAndUpdate(rights -> rights > 0 ? rights - 1 : rights) <= 0) {
            running.decrementAndGet();
            return null; // Somebody has started to run meanwhile.
        }
        var first = new AtomicBoolean(true);
        boolean reported = heldBack ? !isBelowMax() : !mayAddWorker() && !keepsPermitsFree();
        Runnable beforeEach = () -> {
            if (reported) {
                rescued.increment();
            }
            if (reported && first.getAndSet(false)) {
                onFirst.run();
            }
        };
        return tryStart(() -> tasks, wanted, beforeEach, this::giveBack, afterwards)
                ? null
                : pool + " could not start a compensation thread";
    }

    /** One thread means order only if somebody asked for it, and not because the machine has one processor. */
    private static boolean promisesOrder(PoolSettings settings) {
        return settings.maxSize() == 1 && settings.unsetSizes().size() < 2;
    }

    /** Runs a task in place of a thread that is blocked unseen, and so has lent nothing. False if the pool does not allow that. */
    boolean tryRescueUnseen(Task task, Runnable onRescue) {
        if (!isEnabled() || promisesOrder(view.limits().settings()) || !tryCountThread()) {
            return false;
        }
        Runnable report = () -> {
            rescued.increment();
            onRescue.run();
        };
        return tryStart(
                List.of(task), () -> true, isBelowMax() ? () -> {} : report, running::decrementAndGet, () -> {});
    }

    private boolean tryCountThread() {
        return running.getAndUpdate(count -> Math.min(count + 1, MAX_THREADS)) < MAX_THREADS;
    }

    private boolean tryStart(
            Iterable<Task> tasks, BooleanSupplier wanted, Runnable beforeEach, Runnable onEnd, Runnable afterwards) {
        try {
            threads.start(tasks, wanted, Dependencies::isAwaitedByAHolder, beforeEach, onEnd, afterwards);
            return true;
        } catch (Throwable failure) {
            onEnd.run();
            view.pool().log().hookFailed("starting a compensation thread", failure);
            return false;
        }
    }

    private void giveBack() {
        running.decrementAndGet();
        lend();
    }

    long rescued() {
        return rescued.sum();
    }
}
