package dev.weir.internal.monitor;

import dev.weir.Finding;
import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.snapshot.FindingValues;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.util.ThreadStacks;
import dev.weir.internal.worker.PoolId;
import dev.weir.internal.worker.WorkerState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A deadlock that cannot be rescued because its waits are not on Weir's futures. It is inferred: a set of pools is
 * starved if every worker has been parked for a second, and has submitted a task that is queued in one of those pools.
 */
final class StarvationDetector implements Detector {

    private static final long AFTER = TimeUnit.SECONDS.toNanos(1);

    private static final PoolId.Key<PoolView> VIEWS = new PoolId.Key<>();

    private final PoolView view;
    private final TaskSamples samples;
    private long blockedSince;
    private long describedAt;

    StarvationDetector(PoolView view, TaskSamples samples) {
        VIEWS.set(view.pool().id(), view);
        this.samples = samples;
        this.view = view;
    }

    @Override
    public @Nullable Finding check(long now, long watchedSince, @Nullable Finding current) {
        if (!isBlocked(view, now)) {
            blockedSince = 0;
            return null;
        }
        blockedSince = blockedSince == 0 ? now : Math.max(blockedSince, watchedSince);
        if (now - blockedSince < AFTER) {
            return null;
        }
        if (now - describedAt < AFTER) {
            return current; // What follows reads whole queues.
        }
        describedAt = now;
        Map<PoolView, List<Child>> starved = blockedPoolsUpstream(now);
        while (dropExplained(starved)) {
            // Each pool that goes takes its queue with it, which may clear another.
        }
        List<WorkerState> workers = List.copyOf(view.workers());
        if (!starved.containsKey(view) || workers.stream().allMatch(worker -> worker.currentWait() != null)) {
            return null;
        }
        List<Child> children = starved.values().stream()
                .flatMap(List::stream)
                .filter(child -> child.parent.pool().equals(view.pool().id()))
                .toList();
        // A sample, because on JDK 17 each stack trace stops the whole JVM.
        if (children.isEmpty()
                || workers.stream().limit(TaskSamples.MAX_LISTED).anyMatch(StarvationDetector::isSleeping)) {
            return null;
        }
        return new FindingValues(
                view.pool().name(),
                Finding.Kind.STARVATION,
                current == null ? Clock.toInstant(blockedSince) : current.since(),
                "All " + workers.size() + " workers are waiting, while " + children.size()
                        + " tasks that they submitted are queued with no worker left to run them.",
                Advice.OWN_FUTURES.text,
                samples.describe(workers, now),
                TaskSamples.count(children.stream().map(Child::name)));
    }

    private static boolean isBlocked(PoolView pool, long now) {
        return !pool.isQueueEmpty()
                && !pool.limits().isBelowMax()
                && pool.isAllBusy()
                && pool.workers().stream()
                        .allMatch(worker -> now - worker.startedAt() >= AFTER / 2 && isParked(worker));
    }

    private static boolean isParked(WorkerState worker) {
        Thread.State state = worker.thread().getState();
        return state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
    }

    /** A sleep ends by itself. */
    private static boolean isSleeping(WorkerState worker) {
        return ThreadStacks.frames(worker.thread()).stream()
                .limit(4)
                .anyMatch(frame -> frame.getClassName().matches("java\\.lang\\.(Virtual)?Thread")
                        && frame.getMethodName().startsWith("sleep"));
    }

    /** This pool, and the blocked pools whose workers have tasks queued in those found so far, with these tasks. */
    private Map<PoolView, List<Child>> blockedPoolsUpstream(long now) {
        Map<PoolView, List<Child>> pools = new HashMap<>();
        for (Deque<PoolView> todo = new ArrayDeque<>(List.of(view)); !todo.isEmpty(); ) {
            PoolView pool = todo.remove();
            if (!pools.containsKey(pool) && isBlocked(pool, now)) {
                List<Child> children = childrenIn(pool);
                pools.put(pool, children);
                children.stream()
                        .map(child -> VIEWS.get(child.parent.pool()))
                        .distinct()
                        .forEach(todo::add);
            }
        }
        return pools;
    }

    private static List<Child> childrenIn(PoolView pool) {
        List<Child> children = new ArrayList<>();
        pool.visitQueued(item -> {
            if (item instanceof Task task) {
                CapturedContext.Parent parent = task.context().parent();
                if (parent != null && parent.isStillRunning()) {
                    children.add(new Child(task.label().name(), parent.worker()));
                }
            }
            return true;
        });
        return children;
    }

    /** Drops the pools that have a worker which waits for something other than these queues. */
    private static boolean dropExplained(Map<PoolView, List<Child>> pools) {
        Set<WorkerState> parents =
                pools.values().stream().flatMap(List::stream).map(Child::parent).collect(Collectors.toSet());
        return pools.keySet()
                .removeIf(pool -> pool.workers().stream()
                        .anyMatch(worker -> !parents.contains(worker) && worker.currentWait() == null));
    }

    private record Child(String name, WorkerState parent) {}
}
