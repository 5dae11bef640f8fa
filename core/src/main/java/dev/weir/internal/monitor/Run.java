package dev.weir.internal.monitor;

import dev.weir.Histogram;
import dev.weir.internal.stats.Label;
import dev.weir.internal.stats.Statistics;
import dev.weir.internal.task.Call;
import dev.weir.internal.task.Items;
import dev.weir.internal.task.Task;
import dev.weir.internal.worker.WorkerState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a worker is doing, and when that becomes <em>overdue</em>: after three times the p99 of the successful runs of its
 * name, and at least five seconds. While there are too few of those to go by, it is at least thirty. Runs that hung and
 * then succeeded are in that p99, so beyond thirty seconds the p90 counts.
 *
 * @param task null for a bare item, and for the callbacks of a future
 * @param known whether the name's run time is known
 */
record Run(WorkerState worker, @Nullable Task task, long startedAt, long overdueAfter, boolean known) {

    static final long SHORTEST = TimeUnit.SECONDS.toNanos(5);
    static final long SHORTEST_IF_UNKNOWN = TimeUnit.SECONDS.toNanos(30);

    private static final int LEAST_RUNS = 10;

    /** Time before {@code watchedSince} does not count. */
    static List<Run> of(Collection<WorkerState> workers, Statistics statistics, long watchedSince) {
        Map<String, Histogram> byName = new HashMap<>();
        List<Run> runs = new ArrayList<>();
        for (WorkerState worker : workers) {
            Object item = worker.item();
            Task task = item instanceof Task own ? own : null;
            var label = item == null ? null : Items.labelOf(item, statistics);
            // A callback has no name, and its time counts as a task's.
            Histogram usual = label == null
                    ? byName.computeIfAbsent("", none -> statistics.runTime())
                    : byName.computeIfAbsent(label.name(), name -> label.successfulRunTime());
            boolean known = usual.count() >= LEAST_RUNS;
            long bound = Math.max(SHORTEST_IF_UNKNOWN, 3 * usual.percentile(0.9).toNanos());
            long limit = Math.max(
                    known ? SHORTEST : SHORTEST_IF_UNKNOWN,
                    Math.min(3 * usual.percentile(0.99).toNanos(), bound));
            runs.add(new Run(worker, task, Math.max(worker.startedAt(), watchedSince), limit, known));
        }
        return runs;
    }

    /** A bare call's item is its label. */
    boolean isCall() {
        return task == null ? worker.item() instanceof Label : task instanceof Call;
    }

    boolean isOverdue(long now) {
        return now - startedAt >= overdueAfter;
    }
}
