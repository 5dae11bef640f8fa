package dev.weir.internal.monitor;

import dev.weir.Outcome;
import dev.weir.internal.kernel.Backlog;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.task.Task;
import dev.weir.internal.worker.GroupKey;
import dev.weir.internal.worker.RunId;
import dev.weir.internal.worker.WorkerState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a pool's trouble affects: the tasks that it loses or keeps waiting, and the callers that wait for its runs. */
final class Impact {

    /** A task that has waited less is not being kept waiting. */
    static final long LONG_WAIT = TimeUnit.SECONDS.toNanos(1);

    private static final long LATELY = TimeUnit.MILLISECONDS.toNanos(2500);
    private static final int MAX_VISITED = 2000;

    private final PoolView view;
    private final Backlog keyed;

    /** The timer reads it. */
    private volatile long lost;

    private Map<RunId, Long> awaitedSince = Map.of();
    private long lostAt = -LATELY;

    Impact(PoolView view, Backlog keyed) {
        this.view = view;
        this.keyed = keyed;
    }

    /** Call before the detectors. */
    void update(long now) {
        long count = countLost();
        lostAt = count > lost ? now : lostAt;
        lost = count;
    }

    /** How many tasks were refused or dropped. One that its caller ran, or waited to submit, is not lost. */
    long lost() {
        return lost;
    }

    boolean hasNewLosses() {
        return countLost() > lost;
    }

    /** What a pool refuses after its shutdown is no fault of the pool's. */
    private long countLost() {
        long count = Stream.of(Outcome.REJECTED, Outcome.DISCARDED, Outcome.EVICTED, Outcome.EXPIRED)
                .mapToLong(view.pool().statistics()::count)
                .sum();
        return view.isShutdown() ? lost : count;
    }

    /** The longest wait for a thread or for a key. */
    long oldestWait(long now) {
        return Math.max(view.oldestWait(now), PoolView.oldestWait(visitor -> keyed.visit(visitor::test), now));
    }

    boolean anyWaitsForAKey() {
        boolean[] found = {false};
        keyed.visit(task -> {
            found[0] = true;
            return false;
        });
        return found[0];
    }

    boolean isEveryThreadTaken() {
        return !view.isQueueEmpty() || view.busyWorkers() >= view.availableWorkers();
    }

    /**
     * The overdue runs that keep tasks waiting. A task waits behind its key's run, the runs under its cap, the runs of its
     * group, or else all runs. They are the cause if more than half of them are overdue.
     */
    Set<Run> blockers(List<Run> runs, long now) {
        Map<WorkerState, Run> byWorker = runs.stream().collect(Collectors.toMap(Run::worker, run -> run));
        boolean losing = now - lostAt < LATELY; // A short queue-timeout ends each wait before it is long.
        Set<List<Run>> ahead = new HashSet<>();
        if (losing && view.isQueueEmpty() && isEveryThreadTaken()) {
            ahead.add(runs);
        }
        for (Task task : waitingSince(losing ? now : now - LONG_WAIT)) {
            List<WorkerState> holders = task.waitsBehind();
            GroupKey group = TaskSamples.groupOf(task);
            ahead.add(
                    holders != null
                            ? holders.stream()
                                    .map(byWorker::get)
                                    .filter(Objects::nonNull)
                                    .toList()
                            : isEveryThreadTaken()
                                    ? runs
                                    : runs.stream()
                                            .filter(run -> TaskSamples.groupOf(run.task())
                                                    .equals(group))
                                            .toList());
        }
        Set<Run> blockers = new HashSet<>();
        for (List<Run> each : ahead) {
            List<Run> overdue = each.stream().filter(run -> run.isOverdue(now)).toList();
            if (2 * overdue.size() > each.size()) {
                blockers.addAll(overdue);
            }
        }
        return blockers;
    }

    /** The first task behind each key, and the first in the queue of each name and group. */
    private List<Task> waitingSince(long time) {
        List<Task> queued = new ArrayList<>();
        int[] visited = {0};
        view.visitQueued(item -> {
            if (item instanceof Task task && task.since() != 0 && task.since() <= time) {
                queued.add(task);
            }
            return ++visited[0] < MAX_VISITED;
        });
        Set<List<Object>> kinds = new HashSet<>();
        queued.removeIf(task -> !kinds.add(List.of(task.label().name(), TaskSamples.groupOf(task))));
        keyed.visit(task -> {
            if (task.since() != 0 && task.since() <= time) {
                queued.add(task);
            }
            return task.since() == 0;
        });
        return queued;
    }

    /**
     * The overdue runs that callers have been seen to wait for, for longer than it takes to stop a loop. One alone may be an outlier, and gets as long as a first run does. A stage
     * stands for a caller only if the run time is known: a loop that never ends may have one to log its failure.
     */
    List<Run> awaited(List<Run> overdue, long now) {
        Map<RunId, Long> before = awaitedSince;
        awaitedSince = new HashMap<>();
        List<Run> awaited = new ArrayList<>();
        for (Run run : overdue) {
            if (hasCaller(run)) {
                RunId id = RunId.current(run.worker());
                long since = before.getOrDefault(id, now);
                awaitedSince.put(id, since);
                if (now - since >= LONG_WAIT) {
                    awaited.add(run);
                }
            }
        }
        return awaited.size() == 1 && now - awaited.get(0).startedAt() < Run.SHORTEST_IF_UNKNOWN ? List.of() : awaited;
    }

    private static boolean hasCaller(Run run) {
        Task task = run.task();
        return run.isCall() || (task != null && (task.isAwaited() || (run.known() && task.hasCallbacks())));
    }
}
