package dev.weir.internal.fair;

import dev.weir.Priority;
import dev.weir.internal.worker.GroupKey;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where each task belongs under the present rules: its priority class, its flow and its cap. */
final class Flows {

    final Threshold threshold = new Threshold();
    final PastRuns pastRuns = new PastRuns();

    /** Highest first. It is an array because an iterator would need memory. */
    final PriorityClass[] classes = Stream.of(Priority.HIGH, Priority.NORMAL, Priority.LOW)
            .map(priority -> new PriorityClass(priority, threshold, flow -> isAtLimit(flow.group)))
            .toArray(PriorityClass[]::new);

    private final Cap uncapped = new Cap(ShareRules.UNLIMITED);
    private Map<String, Cap> caps = Map.of();
    private ShareRules rules = ShareRules.NONE;

    ShareRules rules() {
        return rules;
    }

    /** Afterwards the caller moves the tasks that belong elsewhere now. */
    void setRules(ShareRules next) {
        Map<String, Cap> nextCaps = new HashMap<>();
        next.tasks().forEach((name, rule) -> {
            Integer max = rule.maxActive();
            if (max != null) {
                nextCaps.put(name, new Cap(max));
            }
        });
        caps = nextCaps;
        rules = next;
    }

    PriorityClass classOf(Priority priority) {
        return classes[priority == Priority.HIGH ? 0 : priority == Priority.NORMAL ? 1 : 2];
    }

    PriorityClass classOf(Entry entry) {
        return classOf(rules.priorityOf(entry));
    }

    /** Null if it has no tasks. */
    @Nullable
    Flow flowOf(Entry entry) {
        return classOf(entry).flows.get(rules.groupOf(entry));
    }

    int hashOf(Entry entry) {
        return Flow.hashOf(rules.groupOf(entry), rules.priorityOf(entry));
    }

    Cap capOf(Entry entry) {
        return caps.isEmpty() ? uncapped : caps.getOrDefault(entry.name, uncapped);
    }

    boolean isAtLimit(GroupKey group) {
        int left = rules.limitOf(group);
        if (left == ShareRules.UNLIMITED) {
            return false;
        }
        for (PriorityClass priorityClass : classes) {
            Flow flow = priorityClass.flows.get(group);
            left -= flow == null ? 0 : flow.running;
        }
        return left <= 0;
    }

    Stream<Flow> all() {
        return Stream.of(classes).flatMap(priorityClass -> priorityClass.flows.values().stream());
    }
}
