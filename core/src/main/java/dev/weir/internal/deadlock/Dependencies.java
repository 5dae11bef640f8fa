package dev.weir.internal.deadlock;

import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.worker.Awaitable;
import dev.weir.internal.worker.Awaitable.Needs;
import dev.weir.internal.worker.GroupKey;
import dev.weir.internal.worker.Wait;
import dev.weir.internal.worker.WorkerState;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What each part of a wait needs at this moment, and whether a timeout will end that need.
 *
 * <pre>
 * a future        needs its task, or its sources
 * a running task  needs its thread, and a thread needs the future that it waits for
 * a queued task   needs any one thread of its pool, or of those that hold its cap or its group's share
 * a deferred task needs the head of its key
 * </pre>
 */
final class Dependencies {

    private Dependencies() {}

    static Needs of(Object subject) {
        if (subject instanceof Task task) {
            return isQueued(task) ? ofQueued(task) : ofUnqueued(task);
        }
        if (subject instanceof WorkerState worker) {
            return ofThread(worker, worker.currentWait());
        }
        if (subject instanceof Compensator pool) {
            return new Needs(pool.threadsIfAllBlocked(), true);
        }
        if (subject instanceof Share share) {
            return new Needs(share.pool.threadsOf(share.group), true);
        }
        return subject instanceof Awaitable future && !future.isDone() ? future.needs() : Needs.NOTHING;
    }

    static boolean isQueued(Task task) {
        return !task.isDeferred() && task.isWaiting();
    }

    static Needs ofThread(WorkerState worker, @Nullable Wait wait) {
        if (wait == null || wait.failure() != null || wait.future().isDone()) {
            return Needs.NOTHING;
        }
        boolean willBeInterrupted =
                wait.isInterruptible() && Compensator.of(worker).hasRunTimeout();
        return Needs.only(wait.future()).timedIf(wait.deadline() != Clock.NEVER || willBeInterrupted);
    }

    static Needs ofQueued(Task task) {
        task.dispatcher().awaited();
        List<WorkerState> blockers = task.dispatcher().heldBackBy();
        return (blockers != null ? new Needs(blockers, true) : Needs.only(threadsFor(task))).timedIf(willExpire(task));
    }

    private static Object threadsFor(Task task) {
        Compensator pool = Compensator.of(task);
        return pool.holdsBackByShare() ? new Share(pool, task.group()) : pool;
    }

    /** Whether this stands for any one of a pool's threads, with no cap between them and the task that needs one. */
    static boolean isAnyThread(Object subject) {
        return subject instanceof Compensator || subject instanceof Share;
    }

    /** Whether no cap stands in the way of a rescue. */
    static boolean mayBeRescued(Task task) {
        return task.dispatcher().heldBackBy() == null || isAwaitedByAHolder(task);
    }

    /** Whether a cap holds the task back, and one of the tasks that hold that cap is waiting for it. */
    static boolean isAwaitedByAHolder(Task task) {
        Deque<Object> todo =
                new ArrayDeque<>(Objects.requireNonNullElse(task.dispatcher().heldBackBy(), List.of()));
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        while (!todo.isEmpty() && !seen.contains(task)) {
            Object part = todo.remove();
            // To need some thread of a pool is not to wait for what those threads wait for.
            if (seen.add(part) && !isAnyThread(part)) {
                todo.addAll(of(part).parts());
            }
        }
        return seen.contains(task);
    }

    /** For a task that was not queued a moment ago. If it is by now, it needs nothing. */
    static Needs ofUnqueued(Task task) {
        if (!task.isDeferred()) {
            WorkerState worker = task.worker();
            return worker == null
                    ? Needs.NOTHING
                    : Needs.only(worker)
                            .timedIf(Compensator.of(task).hasRunTimeout() || task.deadline() != Clock.NEVER);
        }
        Task head = task.dispatcher().blocker();
        if (head == null || head == task) {
            return Needs.NOTHING; // It waits for its time, or is just being queued.
        }
        // A run-timeout ends the head's future, but only its thread passes the turn on.
        WorkerState worker = head.worker();
        return Needs.only(worker != null ? worker : head).timedIf(willExpire(task));
    }

    private static boolean willExpire(Task task) {
        boolean timed = task.deadline() != Clock.NEVER || (Compensator.of(task).hasQueueTimeout() && task.since() != 0);
        return timed && task.isDroppable();
    }

    /** The threads that a group holds in a pool. Only the end of one of those is sure to let the group start another task. */
    private record Share(Compensator pool, @Nullable GroupKey group) {}
}
