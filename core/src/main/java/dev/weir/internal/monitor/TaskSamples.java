package dev.weir.internal.monitor;

import dev.weir.Finding.NameCount;
import dev.weir.Finding.RunningTask;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.snapshot.RunningTaskValues;
import dev.weir.internal.task.Task;
import dev.weir.internal.worker.WorkerContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Who holds a pool's workers and its queue. Every answer is capped in size and in cost, and stops no task. */
final class TaskSamples {

    static final int MAX_LISTED = 16;
    private static final int MAX_COUNTED = 2000;

    /** Even at a high rate, one of this many tasks is timed. */
    private static final int TIMED_WITHIN = 128;

    private final PoolView view;

    TaskSamples(PoolView view) {
        this.view = view;
    }

    /** The threads that are not idle, including any that a future's callback holds up. */
    List<WorkerContext> occupied() {
        boolean noneIdle = view.isAllBusy();
        return view.workers().stream()
                .filter(worker -> noneIdle || worker.isActive())
                .toList();
    }

    /** The longest-running first, each with its stack. */
    List<RunningTask> describe(Collection<WorkerContext> workers, long now) {
        // The start times keep changing, so they are read once before sorting.
        return workers.stream()
                .map(worker -> Map.entry(worker, worker.startedAt()))
                .sorted(Map.Entry.comparingByValue())
                .limit(MAX_LISTED)
                .<RunningTask>map(entry -> new RunningTaskValues(
                        Task.nameOf(entry.getKey().item(), view.pool()),
                        entry.getKey().thread().getName(),
                        Duration.ofNanos(Math.max(0, now - entry.getValue())),
                        entry.getKey().frames()))
                .toList();
    }

    List<NameCount> runningNames() {
        return count(view.workers().stream()
                .filter(worker -> worker.item() != null)
                .limit(MAX_COUNTED)
                .map(worker -> Task.nameOf(worker.item(), view.pool())));
    }

    /** Of the tasks at the front of the queue, and then of the deferred ones. */
    List<NameCount> queuedNames() {
        List<Object> items = new ArrayList<>();
        view.visitQueued(item -> items.add(item) && items.size() < MAX_COUNTED);
        view.visitDeferred(task -> items.size() < MAX_COUNTED && items.add(task));
        return count(items.stream().map(item -> Task.nameOf(item, view.pool())));
    }

    static List<NameCount> count(Stream<String> names) {
        return names.collect(Collectors.groupingBy(Function.identity(), Collectors.counting())).entrySet().stream()
                .map(entry -> new NameCount(entry.getKey(), entry.getValue().intValue()))
                .sorted(Comparator.comparingInt(NameCount::count).reversed().thenComparing(NameCount::name))
                .limit(MAX_LISTED)
                .toList();
    }

    /** How long the oldest queued task has waited, in nanoseconds. */
    long oldestAge(long now) {
        long[] oldest = {now};
        int[] untimed = {0};
        view.visitQueued(item -> {
            long since = item instanceof Task task ? task.since() : 0;
            if (since != 0) {
                oldest[0] = Math.min(oldest[0], since);
            }
            return since == 0 && ++untimed[0] < TIMED_WITHIN;
        });
        return now - oldest[0];
    }
}
