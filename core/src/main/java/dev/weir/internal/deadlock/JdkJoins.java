package dev.weir.internal.deadlock;

import dev.weir.internal.kernel.Expiry;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.task.Call;
import dev.weir.internal.task.Items;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.TimerTask;
import dev.weir.internal.util.ThreadStacks;
import dev.weir.internal.worker.WorkerState;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Frees calls that hold every permit, and wait on the JDK's futures for tasks that they have queued. A blocking controller that uses its own
 * pool gets there under load, and no call may wait for ever.
 *
 * <p>The JDK does not say which future a thread waits for, so the cycle is inferred: every holder of a permit is parked on a future, nothing has
 * ended for a while, and a queued follow-up has something waiting for it. Such tasks are rescued. Where the pool allows no rescue, they expire
 * after {@code block-timeout}.
 */
public final class JdkJoins implements TimerTask {

    private static final long STANDSTILL = TimeUnit.MILLISECONDS.toNanos(250);

    private final PoolView view;
    private final Compensator compensator;
    private final Expiry expiry;
    private final Consumer<Deadlock> listener;

    private long lastEnded;
    private long movedAt;
    private long nextLook;

    /** Make it after the pool's {@link DeadlockDetector}. */
    public JdkJoins(PoolView view, Expiry expiry, Consumer<Deadlock> listener) {
        this.view = view;
        this.compensator = Compensator.OF_POOL.get(view.pool().id());
        this.expiry = expiry;
        this.listener = listener;
    }

    @Override
    public long run(long now) {
        if (!view.limits().hasCalls()) {
            return Clock.NEVER;
        }
        long ended = view.ended();
        boolean blocked = view.isAllBusy() && !view.isQueueEmpty();
        if (!blocked || ended != lastEnded) {
            lastEnded = ended;
            movedAt = now;
            nextLook = now + STANDSTILL;
        } else if (now >= nextLook) {
            nextLook = now + STANDSTILL;
            long stillFor = now - movedAt;
            view.pool().background().execute(() -> look(stillFor)); // It logs, and may call the thread factory.
        }
        return blocked ? nextLook : Clock.NEVER; // The timer ticks anyway while a permit is held.
    }

    private void look(long stillFor) {
        List<WorkerState> holders =
                view.workers().stream().filter(WorkerState::isActive).toList();
        WorkerState waiter = holders.stream()
                .filter(worker -> ThreadStacks.isInJdkJoin(worker.thread()))
                .findAny()
                .orElse(null);
        if (waiter == null
                || !holders.stream()
                        .allMatch(each -> ThreadStacks.isInJdkJoin(each.thread()) || each.currentWait() != null)) {
            return;
        }
        List<Task> awaited = new ArrayList<>();
        view.visitQueued(item -> {
            if (item instanceof Task task
                    && !(item instanceof Call)
                    && task.isFollowUp()
                    && (task.hasCallbacks() || task.endsOwnFuture())) {
                awaited.add(task);
            }
            return awaited.size() < holders.size();
        });
        boolean overdue = stillFor >= view.limits().settings().blockTimeout().toNanos();
        for (Task task : awaited) {
            // An adaptive pool that is below max-size raises its limit instead.
            if (!tryRescue(task, waiter) && overdue && !view.limits().isBelowMax()) {
                expiry.expire(task, "the calls that wait for it have held every permit for the block-timeout");
            }
        }
    }

    private boolean tryRescue(Task task, WorkerState waiter) {
        var deadlock = new Deadlock(
                waiter,
                Items.nameOf(waiter.item(), view.pool()),
                waiter.startedAt(),
                ThreadStacks.userFrames(waiter.thread()),
                List.of(task.label().name()),
                "it was rescued on a compensation thread");
        return compensator.tryRescueUnseen(task, () -> listener.accept(deadlock));
    }
}
