package dev.weir.autoconfigure.notifications;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.weir.autoconfigure.registry.SettingsChange;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Words a message for people. It gives each finding as it last stood, and standing ones first, starting with pools that have stopped. A few entries come in
 * full, and the rest as one line of pool names for each kind, so the number of lines is bounded.
 */
final class Summary {

    private static final int IN_FULL = 3;

    private Summary() {}

    /** The order of the entries. */
    private enum Section {
        STOPPED,
        RAISED,
        CHANGED,
        CLEARED
    }

    /** @param topic what the entries on one line have in common */
    private record Entry(Section section, String topic, String pool, List<String> lines) {}

    /** At least two lines. The first always has the word Weir, which a robot can take as its keyword. */
    static List<String> lines(Message message, Instance from) {
        List<Entry> entries = entries(message.events());
        List<String> lines = new ArrayList<>();
        lines.add("Weir: " + from.application() + " on " + from.address() + counts(message.events()));
        entries.stream().limit(IN_FULL).forEach(entry -> lines.addAll(entry.lines()));
        entries.stream()
                .skip(IN_FULL)
                .collect(groupingBy(Entry::topic, LinkedHashMap::new, mapping(Entry::pool, toList())))
                .forEach((topic, pools) -> lines.add("Also " + topic + " (" + pools.size() + "): "
                        + pools.stream().distinct().collect(joining(", "))));
        if (message.lost() > 0) {
            lines.add(message.lost() + " earlier event(s) could not be delivered.");
        }
        return lines;
    }

    /** To the pool that the message begins with. */
    static Optional<String> link(Message message, Instance from) {
        return from.linkTo(entries(message.events()).get(0).pool());
    }

    private static String counts(List<Event> events) {
        long pools = events.stream().map(Event::pool).distinct().count();
        return events.size() == 1
                ? ""
                : ", " + events.size() + " events in " + pools + (pools == 1 ? " pool" : " pools");
    }

    private static List<Entry> entries(List<Event> events) {
        List<Entry> entries = new ArrayList<>();
        Map<List<String>, List<Event.OfFinding>> histories = new LinkedHashMap<>();
        for (Event event : events) {
            if (event instanceof Event.OfFinding finding) {
                histories
                        .computeIfAbsent(List.of(finding.pool(), finding.kind()), unseen -> new ArrayList<>())
                        .add(finding);
            } else if (event instanceof Event.OfChange changed) {
                entries.add(entry(changed.change()));
            }
        }
        Collections.reverse(entries); // The latest change is the one in force.
        histories.values().forEach(history -> entries.add(entry(history)));
        entries.sort(Comparator.comparing(Entry::section));
        return entries;
    }

    private static Entry entry(SettingsChange change) {
        String line = "Pool '" + change.pool() + "' changed by " + change.who() + ": " + change.describe();
        return new Entry(Section.CHANGED, "changed", change.pool(), List.of(line));
    }

    private static Entry entry(List<Event.OfFinding> history) {
        Event.OfFinding last = history.get(history.size() - 1);
        long raises = history.stream().filter(Event.OfFinding::raised).count();
        String topic = (last.raised() ? "raised " : "cleared ") + last.kind();
        String period = last.raised()
                ? "since " + time(last.since())
                : "from " + time(last.since()) + " to " + time(last.time());
        String heading = "Pool '" + last.pool() + "' " + topic + ", " + period
                + (raises > 1 ? " (raised " + raises + " times)" : "");
        // A finding that came and went within one message has not had its advice told.
        List<String> lines = raises > 0
                ? List.of(heading, "Evidence: " + last.evidence(), "Advice: " + last.advice())
                : List.of(heading, "Last evidence: " + last.evidence());
        Section standing = last.finding().stopsThePool() ? Section.STOPPED : Section.RAISED;
        return new Entry(last.raised() ? standing : Section.CLEARED, topic, last.pool(), lines);
    }

    private static Instant time(Instant exact) {
        return exact.truncatedTo(ChronoUnit.SECONDS);
    }
}
