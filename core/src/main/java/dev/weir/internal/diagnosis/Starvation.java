package dev.weir.internal.diagnosis;

import dev.weir.Finding;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.rescue.Rescuer;
import dev.weir.internal.task.Context;
import dev.weir.internal.task.Runner;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A deadlock that cannot be rescued because its waits are not on Weir's futures. It is inferred: a set of pools is
 * starved if every worker has been parked for a second, and has submitted a task that is queued in one of those pools.
 */
final class Starvation implements Symptom {

    private static final long AFTER = TimeUnit.SECONDS.toNanos(1);

    private final Engine engine;
    private long frozenSince;
    private long describedAt;

    Starvation(Engine engine) {
        this.engine = engine;
    }

    @Override
    public @Nullable Finding check(long now, @Nullable Finding standing) {
        if (!isFrozen(engine, now)) {
            frozenSince = 0;
            return null;
        }
        frozenSince = frozenSince == 0 ? now : frozenSince;
        if (now - frozenSince < AFTER) {
            return null;
        }
        if (now - describedAt < AFTER) {
            return standing; // What follows reads whole queues.
        }
        describedAt = now;
        Map<Engine, List<Child>> starved = frozenPoolsUpstream(now);
        while (dropExplained(starved)) {
            // Each pool that goes takes its queue with it, which may clear another.
        }
        List<Runner> workers = List.copyOf(engine.crew().runners());
        if (!starved.containsKey(engine) || workers.stream().allMatch(worker -> worker.currentWait() != null)) {
            return null;
        }
        List<Child> children = starved.values().stream()
                .flatMap(List::stream)
                .filter(child -> child.parent.serves(engine.host()))
                .toList();
        if (children.isEmpty() || workers.stream().anyMatch(Starvation::isSleeping)) {
            return null;
        }
        return new Finding(
                engine.host().name(),
                Finding.Kind.STARVATION,
                standing == null ? Clock.toInstant(frozenSince) : standing.since(),
                "All " + workers.size() + " workers are waiting, while " + children.size()
                        + " tasks that they submitted are queued with no worker left to run them.",
                "Wait with the pool's own futures and pool.all, which are rescued, or run the submitted tasks on"
                        + " another pool.",
                Census.describe(workers, now),
                Census.count(children.stream().map(Child::name)));
    }

    private static boolean isFrozen(Engine pool, long now) {
        return !pool.queue().isEmpty()
                && pool.crew().isAllBusy()
                && pool.crew().runners().stream()
                        .allMatch(runner -> now - runner.startedAt() >= AFTER / 2 && isParked(runner));
    }

    private static boolean isParked(Runner runner) {
        Thread.State state = runner.thread().getState();
        return state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
    }

    /** A sleep ends by itself. */
    private static boolean isSleeping(Runner runner) {
        return runner.frames().stream()
                .limit(4)
                .anyMatch(frame -> frame.getClassName().matches("java\\.lang\\.(Virtual)?Thread")
                        && frame.getMethodName().startsWith("sleep"));
    }

    /** This pool, and the frozen pools whose workers have tasks queued in those found so far, with these tasks. */
    private Map<Engine, List<Child>> frozenPoolsUpstream(long now) {
        Map<Engine, List<Child>> pools = new HashMap<>();
        for (Deque<Engine> todo = new ArrayDeque<>(List.of(engine)); !todo.isEmpty(); ) {
            Engine pool = todo.remove();
            if (!pools.containsKey(pool) && isFrozen(pool, now)) {
                List<Child> children = childrenIn(pool);
                pools.put(pool, children);
                children.stream()
                        .map(child -> (Rescuer) Objects.requireNonNull(child.parent.waits()))
                        .distinct()
                        .forEach(home -> todo.add(home.engine()));
            }
        }
        return pools;
    }

    private static List<Child> childrenIn(Engine pool) {
        List<Child> children = new ArrayList<>();
        pool.queue().visit(item -> {
            if (item instanceof Task task) {
                Context.Parent parent = task.context().parent();
                if (parent != null && parent.isStillRunning()) {
                    children.add(new Child(task.label().name(), parent.runner()));
                }
            }
            return true;
        });
        return children;
    }

    /** Drops the pools that have a worker which waits for something other than these queues. */
    private static boolean dropExplained(Map<Engine, List<Child>> pools) {
        Set<Runner> parents =
                pools.values().stream().flatMap(List::stream).map(Child::parent).collect(Collectors.toSet());
        return pools.keySet()
                .removeIf(pool -> pool.crew().runners().stream()
                        .anyMatch(worker -> !parents.contains(worker) && worker.currentWait() == null));
    }

    private record Child(String name, Runner parent) {}
}
