package dev.weir.internal.fair;

import dev.weir.Priority;
import dev.weir.TaskRule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The lanes, and the rules that say which one a task belongs in. There are at most three for each cap, and three more. */
final class Lanes {

    private final List<Lane> lanes = new ArrayList<>();
    private final Map<String, Cap> caps = new HashMap<>();
    private final Cap uncapped = new Cap(Integer.MAX_VALUE);
    private Map<String, TaskRule> rules = Map.of();

    // By index, since an iterator would need memory.

    int size() {
        return lanes.size();
    }

    Lane get(int index) {
        return lanes.get(index);
    }

    Lane of(Ticket ticket) {
        TaskRule rule = rules.get(ticket.name);
        Priority priority = ticket.priorityUnder(rule);
        Integer max = rule == null ? null : rule.maxActive();
        Cap cap = max == null ? uncapped : caps.computeIfAbsent(ticket.name, name -> new Cap(max));
        for (int i = 0; i < lanes.size(); i++) {
            if (lanes.get(i).cap == cap && lanes.get(i).priority == priority) {
                return lanes.get(i);
            }
        }
        var lane = new Lane(priority, cap);
        lanes.add(lane);
        return lane;
    }

    /** Tells whether the rules differ from the last. If so, the caller moves the tasks that belong elsewhere now. */
    boolean setRules(Map<String, TaskRule> next) {
        boolean changed = !next.equals(rules);
        rules = next;
        caps.entrySet()
                .removeIf(cap -> !Objects.equals(
                        next.getOrDefault(cap.getKey(), TaskRule.NONE).maxActive(), cap.getValue().max));
        return changed;
    }

    void dropEmpty() {
        lanes.removeIf(lane -> lane.flows().isEmpty());
    }

    void shrinkIdle() {
        lanes.forEach(Lane::shrinkIfIdle);
    }

    Stream<Flow> flows() {
        return lanes.stream().flatMap(lane -> lane.flows().stream());
    }

    int flowCount() {
        return lanes.stream().mapToInt(lane -> lane.flows().size()).sum();
    }
}
