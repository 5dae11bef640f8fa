package dev.weir.internal.schedule;

import static java.util.stream.Collectors.joining;

import dev.weir.Outcome;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.kernel.Rejections;
import dev.weir.internal.task.DroppedTask;
import dev.weir.internal.task.Task;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.slf4j.event.Level;

/**
 * Abandons delayed tasks that are not yet due. Most are timeouts or a cache's expiry, which every healthy application has
 * when it stops, so they share one line in the log.
 */
final class AbandonedTimers {

    private final PoolView view;

    /** How many of each name have not been logged. Guarded by this. */
    private final Map<String, Integer> unlogged = new TreeMap<>();

    AbandonedTimers(PoolView view) {
        this.view = view;
    }

    void abandon(List<Task> tasks, String reason) {
        List<DroppedTask> abandoned = tasks.stream()
                .map(task -> DroppedTask.of(task, Outcome.ABANDONED))
                .filter(Objects::nonNull)
                .toList();
        abandoned.forEach(this::note);
        DroppedTask.endAll(abandoned, Rejections.dropped(view, reason));
        if (view.isShutdown()) {
            log(); // Freeing their slots may have terminated the pool before they were noted.
        }
    }

    private synchronized void note(DroppedTask dropped) {
        dropped.omitFromLog();
        unlogged.merge(dropped.task().label().name(), 1, Integer::sum);
    }

    /** Call when the pool terminates. */
    void log() {
        String names = takeNames();
        if (!names.isEmpty()) {
            view.pool().log().write(Level.INFO, "abandoned the delayed tasks that were not yet due: " + names);
        }
    }

    private synchronized String takeNames() {
        if (unlogged.isEmpty()) {
            return ""; // With no allocation, since the heap may be full.
        }
        String names = unlogged.entrySet().stream()
                .map(name -> name.getValue() + " of '" + name.getKey() + "'")
                .collect(joining(", "));
        unlogged.clear();
        return names;
    }
}
