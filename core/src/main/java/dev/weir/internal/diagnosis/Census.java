package dev.weir.internal.diagnosis;

import dev.weir.Finding.NameCount;
import dev.weir.Finding.RunningTask;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.engine.Tuning;
import dev.weir.internal.task.Runner;
import dev.weir.internal.task.Task;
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
final class Census {

    private static final int MOST_LISTED = 16;
    private static final int MOST_COUNTED = 2000;

    /** Even in a flood, one of this many tasks is timed. */
    private static final int TIMED_WITHIN = 128;

    private final Engine engine;

    Census(Engine engine) {
        this.engine = engine;
    }

    /** The threads that are not idle, including any that a future's callback holds up. */
    List<Runner> occupied() {
        boolean noneIdle = engine.crew().busy() >= engine.crew().size();
        return engine.crew().runners().stream()
                .filter(runner -> noneIdle || runner.item() != null)
                .toList();
    }

    /** The workers that hold no place, but that a future's callback has kept for longer than a tick. */
    int heldByCallbacks(long now) {
        return (int) occupied().stream()
                .filter(runner -> runner.item() == null && now - runner.startedAt() > Tuning.TICK)
                .count();
    }

    /** The longest-running first, each with its stack. */
    static List<RunningTask> describe(Collection<Runner> runners, long now) {
        // The start times keep changing, so they are read once before sorting.
        return runners.stream()
                .map(runner -> Map.entry(runner, runner.startedAt()))
                .sorted(Map.Entry.comparingByValue())
                .limit(MOST_LISTED)
                .map(entry -> new RunningTask(
                        entry.getKey().itemName(),
                        entry.getKey().thread().getName(),
                        Duration.ofNanos(Math.max(0, now - entry.getValue())),
                        entry.getKey().frames()))
                .toList();
    }

    List<NameCount> runningNames() {
        return count(engine.crew().runners().stream()
                .filter(runner -> runner.item() != null)
                .limit(MOST_COUNTED)
                .map(Runner::itemName));
    }

    /** Of the tasks at the front of the queue, and then of the parked ones. */
    List<NameCount> queuedNames() {
        List<Object> items = new ArrayList<>();
        engine.queue().visit(item -> items.add(item) && items.size() < MOST_COUNTED);
        engine.visitParked(task -> items.size() < MOST_COUNTED && items.add(task));
        return count(items.stream().map(item -> engine.host().labelOfItem(item).name()));
    }

    static List<NameCount> count(Stream<String> names) {
        return names.collect(Collectors.groupingBy(Function.identity(), Collectors.counting())).entrySet().stream()
                .map(entry -> new NameCount(entry.getKey(), entry.getValue().intValue()))
                .sorted(Comparator.comparingInt(NameCount::count).reversed().thenComparing(NameCount::name))
                .limit(MOST_LISTED)
                .toList();
    }

    /** How long the front of the queue has waited, in nanoseconds. */
    long oldestAge(long now) {
        long[] since = {0};
        int[] seen = {0};
        engine.queue().visit(item -> {
            since[0] = item instanceof Task task ? task.since() : 0;
            return since[0] == 0 && ++seen[0] < TIMED_WITHIN;
        });
        return since[0] == 0 ? 0 : Math.max(0, now - since[0]);
    }
}
