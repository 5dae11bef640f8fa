package dev.weir.internal.monitor;

import dev.weir.Finding.NameCount;
import dev.weir.Finding.RunningTask;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.snapshot.FindingValues.RunningTaskValues;
import dev.weir.internal.task.Items;
import dev.weir.internal.task.Task;
import dev.weir.internal.util.Text;
import dev.weir.internal.util.ThreadStacks;
import dev.weir.internal.worker.GroupKey;
import dev.weir.internal.worker.RunId;
import dev.weir.internal.worker.WorkerState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who holds a pool's workers and its queue. Every answer is capped in size and in cost, and stops no task. */
final class TaskSamples {

    static final int MAX_LISTED = 16;

    /** How long a finding keeps its stack traces, because on JDK 17 taking one stops the whole JVM. */
    static final long STACKS_KEEP = TimeUnit.SECONDS.toNanos(1);

    private static final int MAX_COUNTED = 2000;

    private final PoolView view;

    TaskSamples(PoolView view) {
        this.view = view;
    }

    /** The threads that are not idle, including any that a future's callback holds up. */
    List<WorkerState> occupied() {
        boolean noneIdle = view.isAllBusy();
        return view.workers().stream()
                .filter(worker -> noneIdle || worker.isActive())
                .toList();
    }

    /** The longest-running first, each with its stack. */
    List<RunningTask> describe(Collection<WorkerState> workers, long now) {
        return describe(workers, now, MAX_LISTED, true);
    }

    List<RunningTask> describe(Collection<WorkerState> workers, long now, int limit, boolean withStacks) {
        // The start times keep changing, so they are read once before sorting.
        return workers.stream()
                .map(worker -> Map.entry(RunId.current(worker), worker.startedAt()))
                .sorted(Map.Entry.comparingByValue())
                .limit(limit)
                .map(entry -> describe(entry.getKey(), now - entry.getValue(), withStacks))
                .flatMap(Optional::stream)
                .toList();
    }

    /** Empty if the worker has moved on, since the parts would then be of different tasks. */
    private Optional<RunningTask> describe(RunId run, long age, boolean withStack) {
        WorkerState worker = run.worker();
        Object item = worker.itemAt(run.sequence());
        var described = new RunningTaskValues(
                item == null ? null : run.text(),
                Items.nameOf(item, view.pool()),
                worker.thread().getName(),
                Duration.ofNanos(Math.max(0, age)),
                item instanceof Task task ? Text.ofKey(task.serialKey()) : null,
                view.pool()
                        .log()
                        .mdcKeys()
                        .select(item instanceof Task task ? task.context().mdc() : null),
                withStack ? ThreadStacks.frames(worker.thread()) : List.of());
        return worker.sequence() == run.sequence() ? Optional.of(described) : Optional.empty();
    }

    /** The workers that have been in one task for this long. */
    List<WorkerState> runningFor(long nanos, long now) {
        return view.workers().stream()
                .filter(worker -> worker.item() != null && now - worker.startedAt() >= nanos)
                .toList();
    }

    List<NameCount> namesOf(Collection<WorkerState> workers) {
        return count(workers.stream()
                .map(WorkerState::item)
                .filter(Objects::nonNull)
                .limit(MAX_COUNTED)
                .map(item -> Items.nameOf(item, view.pool())));
    }

    List<NameCount> runningNames() {
        return namesOf(view.workers());
    }

    /** The name of most of the running tasks, if they have one. */
    @Nullable
    NameCount holder() {
        return majority(runningNames());
    }

    static @Nullable NameCount majority(List<NameCount> names) {
        int all = names.stream().mapToInt(NameCount::count).sum();
        return names.isEmpty() || 2 * names.get(0).count() <= all ? null : names.get(0);
    }

    /** A sentence for the evidence, or nothing. */
    String describe(@Nullable NameCount holder) {
        return holder == null
                ? ""
                : " Task '" + holder.name() + "' holds " + holder.count() + " of "
                        + Math.max(holder.count(), view.limits().threads()) + " threads.";
    }

    String mainWaitingGroup() {
        return mainGroup("the waiting tasks", waiting());
    }

    /** A sentence for the evidence, if most of these items have one group. Only a reported MDC key's value is given. */
    String mainGroup(String what, List<?> items) {
        return items.stream()
                .collect(Collectors.groupingBy(TaskSamples::groupOf, Collectors.counting()))
                .entrySet()
                .stream()
                .filter(entry ->
                        2 * entry.getValue() > items.size() && !entry.getKey().equals(GroupKey.NONE))
                .map(Map.Entry::getKey)
                .map(group -> group.mdcKey != null
                                && view.pool().log().mdcKeys().keys().contains(group.mdcKey)
                        ? group.mdcKey + " '" + group.text() + "'"
                        : "one group")
                .map(group -> " Most of " + what + " are of " + group + ".")
                .findAny()
                .orElse("");
    }

    static GroupKey groupOf(@Nullable Object item) {
        return Objects.requireNonNullElse(item instanceof Task task ? task.group() : null, GroupKey.NONE);
    }

    List<NameCount> queuedNames() {
        return count(waiting().stream().map(item -> Items.nameOf(item, view.pool())));
    }

    /** The tasks at the front of the queue, and then the deferred ones. */
    private List<Object> waiting() {
        List<Object> items = new ArrayList<>();
        view.visitQueued(item -> items.add(item) && items.size() < MAX_COUNTED);
        view.visitDeferred(task -> items.size() < MAX_COUNTED && items.add(task));
        return items;
    }

    static List<NameCount> count(Stream<String> names) {
        return names.collect(Collectors.groupingBy(Function.identity(), Collectors.counting())).entrySet().stream()
                .map(entry -> new NameCount(entry.getKey(), entry.getValue().intValue()))
                .sorted(Comparator.comparingInt(NameCount::count).reversed().thenComparing(NameCount::name))
                .limit(MAX_LISTED)
                .toList();
    }
}
