package dev.weir.internal.deadlock;

import dev.weir.internal.kernel.CompensationThreads;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.task.Items;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.TimerTask;
import dev.weir.internal.util.ThreadStacks;
import dev.weir.internal.worker.Awaitable;
import dev.weir.internal.worker.DeadlockException;
import dev.weir.internal.worker.Wait;
import dev.weir.internal.worker.WaitHandler;
import dev.weir.internal.worker.WorkerState;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Watches the waits of one pool's threads. A thread that is about to park announces its wait and then looks for a cycle,
 * so of the threads that close one together, at least one sees it. It then has the awaited task run on a compensation
 * thread, or fails the wait where that would break an order. A wait that may yet end by itself, as by a timeout, is
 * only reported.
 *
 * <p>After that look, a waiter sleeps until its future is done. A cycle can also be closed by no wait, as when a delayed
 * task comes due, so the timer has a few waiters looked at again on their behalf.
 */
public final class DeadlockDetector implements WaitHandler, TimerTask {

    private static final long RECHECK = TimeUnit.MILLISECONDS.toNanos(100);
    private static final int WAITERS_PER_RECHECK = 16;

    private final PoolView view;
    private final Compensator compensator;
    private final Consumer<Deadlock> listener;

    /** Whoever sets this owns the iterator. */
    private final AtomicBoolean rechecking = new AtomicBoolean();

    private Iterator<WorkerState> inTurn = Collections.emptyIterator();
    private long nextRecheck;

    public DeadlockDetector(PoolView view, CompensationThreads threads, Consumer<Deadlock> listener) {
        this.view = view;
        this.compensator = new Compensator(view, threads);
        this.listener = listener;
        Compensator.OF_POOL.set(view.pool().id(), compensator);
    }

    @Override
    public boolean await(WorkerState waiter, Wait wait) throws InterruptedException {
        Awaitable future = wait.future();
        for (WorkerState each = waiter; each != null; each = each.outer()) {
            Compensator.of(each).lend();
            each.setWait(wait);
        }
        try {
            check(waiter);
            while (!future.isDone() && wait.failure() == null && future.parkOnce(wait.deadline())) {
                // Woken by the future, by a check, or for no reason.
            }
            String failure = wait.failure();
            if (failure != null && !future.isDone()) {
                throw new DeadlockException("Deadlock in pool '" + view.pool().name()
                        + "': the awaited work cannot be done while this thread waits, and " + failure
                        + ". Compose the futures instead of waiting, or run the awaited task on another pool.");
            }
            return future.isDone();
        } finally {
            for (WorkerState each = waiter; each != null; each = each.outer()) {
                each.setWait(null);
                Compensator.of(each).takeBack();
            }
        }
    }

    /**
     * A forked subtask of a work-stealing pool waits for a queued task. The workers may be joining that subtask, which cannot
     * be seen, and so neither can a cycle. So if no further worker may start, the task is run without proof.
     */
    @Override
    public boolean awaitInForkedTask(Awaitable future, long deadline) throws InterruptedException {
        if (!view.ownsCurrentThread() || !compensator.isEnabled()) {
            return future.parkUntilDone(deadline);
        }
        BooleanSupplier wanted = () -> !future.isDone();
        compensator.lend();
        try {
            do {
                var queued = new NeededTasks(future, compensator, List.of(), wanted, blockers -> true);
                if (view.workers().size() >= view.limits().threads() && queued.hasNext()) {
                    compensator.rescue(queued, false, wanted, () -> {}, () -> {});
                }
            } while (!future.parkUntilDone(Math.min(deadline, Clock.now() + RECHECK)) && Clock.now() < deadline);
            return future.isDone();
        } finally {
            compensator.takeBack();
        }
    }

    @Override
    public long run(long now) {
        if (!compensator.isAnyBlocked()) {
            return Clock.NEVER; // The timer ticks anyway while a worker is busy.
        }
        if (now >= nextRecheck) {
            nextRecheck = now + RECHECK;
            view.pool().background().execute(this::recheck); // A check logs, and may call the thread factory.
        }
        return nextRecheck;
    }

    /** If all the pool's threads are stuck, any one of them shows it. Other cycles are met in turn. */
    private void recheck() {
        if (!rechecking.compareAndSet(false, true)) {
            return;
        }
        try {
            if (!inTurn.hasNext()) {
                inTurn = view.workers().iterator();
            }
            for (int checked = 0; checked < WAITERS_PER_RECHECK && inTurn.hasNext(); ) {
                WorkerState worker = inTurn.next();
                if (worker.currentWait() != null) {
                    checked += check(worker) ? WAITERS_PER_RECHECK : 1;
                }
            }
        } finally {
            rechecking.set(false);
        }
    }

    /** Deals with the worker's wait if that is stuck, and tells whether that set anything going. Any thread may call this. */
    private boolean check(WorkerState waiter) {
        Wait wait = waiter.currentWait();
        if (wait == null || wait.failure() != null || (wait.isReported() && !compensator.isEnabled())) {
            return false;
        }
        WaitGraph graph = WaitGraph.ofStuck(waiter, wait);
        if (graph == null) {
            return false;
        }
        String obstacle = graph.involvesKey()
                ? "running the awaited task now would break the order of its key"
                : "the tasks wait for each other";
        boolean mayAct = compensator.isEnabled();
        List<Task> inTheWay = List.of();
        boolean behindCap = false;
        for (List<Task> group : graph.queuedTasks()) {
            for (Compensator owner :
                    group.stream().map(Compensator::of).distinct().toList()) {
                List<Task> tasks = group.stream()
                        .filter(task -> Compensator.of(task) == owner)
                        .toList();
                if (mayAct && owner.isEnabled() && tasks.stream().noneMatch(Dependencies::mayBeRescued)) {
                    behindCap = true; // What the cap's holders wait for has to be rescued instead.
                    continue;
                }
                inTheWay = tasks;
                mayAct &= owner.isEnabled();
                obstacle = compensator.isEnabled() && owner.isEnabled()
                        ? rescue(owner, graph, inTheWay, waiter, wait)
                        : obstacle;
                if (obstacle == null) {
                    return true;
                }
            }
        }
        if (behindCap && inTheWay.isEmpty()) {
            return false; // The cycle is among the holders, or has just been broken.
        }
        if (mayAct && !graph.mayEndByItself()) {
            listener.accept(describe(waiter, wait, inTheWay, "the wait was failed, because " + obstacle));
            wait.fail(obstacle);
            LockSupport.unpark(waiter.thread());
            return true;
        }
        if (!wait.isReported()) {
            wait.markReported();
            String reason = mayAct ? obstacle + ", and a timeout may end the wait" : "deadlock-rescue is off";
            listener.accept(describe(waiter, wait, inTheWay, "it still waits, because " + reason));
        }
        return false;
    }

    private @Nullable String rescue(
            Compensator owner, WaitGraph graph, List<Task> tasks, WorkerState waiter, Wait wait) {
        Deadlock deadlock = describe(waiter, wait, tasks, "it was rescued on a compensation thread");
        BooleanSupplier wanted =
                () -> wait.equals(waiter.currentWait()) && !wait.future().isDone();
        return owner.rescue(
                new NeededTasks(wait.future(), owner, tasks, wanted, graph::areStillStuck),
                tasks.stream().anyMatch(task -> task.dispatcher().heldBackBy() != null),
                wanted,
                () -> listener.accept(deadlock),
                () -> {
                    // Whoever looked meanwhile saw this thread running.
                    // Most often the same waiter needs more, such as its next task.
                    if (!check(waiter)) {
                        recheck();
                    }
                });
    }

    private Deadlock describe(WorkerState waiter, Wait wait, List<Task> awaited, String resolution) {
        List<String> names = awaited.stream().map(task -> task.label().name()).toList();
        return new Deadlock(
                waiter,
                Items.nameOf(waiter.item(), view.pool()),
                waiter.startedAt(),
                wait.stack(() -> ThreadStacks.userFrames(waiter.thread())),
                names,
                resolution);
    }

    public long rescued() {
        return compensator.rescued();
    }
}
