package dev.weir.autoconfigure.properties;

import dev.weir.PoolSetting;
import dev.weir.Priority;
import dev.weir.TaskRule;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rules for task names as text. One rule's key is {@code tasks.<name>.priority} or {@code tasks.<name>.max-active}. All
 * of them together are one line, for a variable or a form: {@code Report.export: low, max-active 4; Mail.send: high}.
 */
public final class TaskRuleText {

    private static final Pattern KEY =
            Pattern.compile("(?i)tasks(?:\\.?\\[(.+)]|\\.(.+?))\\.(?:(priority)|max[-_. ]?active)");
    private static final Pattern MAX_ACTIVE = Pattern.compile("(?i)max[-_ ]?active\\s*=?(.*)");

    private TaskRuleText() {}

    /** The key in the one spelling that {@link #apply} takes, if it is a rule's. */
    public static Optional<String> canonicalKey(String key) {
        Matcher parts = KEY.matcher(key);
        return parts.matches()
                ? Optional.of("tasks[" + nameIn(parts) + "]." + (parts.group(3) != null ? "priority" : "max-active"))
                : Optional.empty();
    }

    private static String nameIn(Matcher parts) {
        return Objects.requireNonNullElse(parts.group(1), parts.group(2)).strip();
    }

    /** The rules with one value changed. A value of null takes that part of the rule away. */
    public static Map<String, TaskRule> apply(Map<String, TaskRule> rules, String key, @Nullable Object value) {
        String name = key.substring("tasks[".length(), key.lastIndexOf(']'));
        TaskRule rule = rules.getOrDefault(name, TaskRule.NONE);
        Map<String, TaskRule> changed = new TreeMap<>(rules);
        changed.put(
                name,
                key.endsWith("priority")
                        ? new TaskRule((Priority) value, rule.maxActive())
                        : new TaskRule(rule.priority(), (Integer) value));
        return changed;
    }

    static @Nullable Object parseValue(String key, String text) {
        if (text.matches("(?i)none|off|false|null|")) {
            return null;
        }
        if (key.endsWith("priority")) {
            return Stream.of(Priority.values())
                    .filter(priority -> Spelling.same(priority.name(), text))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException("must be one of high, normal, low"));
        }
        int max = SizeText.parse(text, Runtime.getRuntime().availableProcessors());
        if (max < 1) {
            throw new IllegalArgumentException("must be 1 or more, or none");
        }
        return max;
    }

    static Map<String, TaskRule> parse(String line) {
        Map<String, TaskRule> rules = Map.of();
        for (String rule : line.matches("(?i)none|") ? List.<String>of() : List.of(line.split("\\s*;\\s*"))) {
            int colon = rule.lastIndexOf(':');
            if (colon < 1) {
                throw new IllegalArgumentException("must be like 'Report.export: low, max-active 4; Mail.send: high'");
            }
            for (String part : rule.substring(colon + 1).strip().split("\\s*,\\s*", -1)) {
                Matcher max = MAX_ACTIVE.matcher(part);
                String key = "tasks[" + rule.substring(0, colon).strip() + "]."
                        + (max.matches() ? "max-active" : "priority");
                rules = apply(
                        rules, key, parseValue(key, max.matches() ? max.group(1).strip() : part));
            }
        }
        return rules;
    }

    static String format(Map<?, ?> rules) {
        var line = new StringJoiner("; ").setEmptyValue("none");
        rules.forEach((name, value) -> {
            var rule = (TaskRule) value;
            var parts = new StringJoiner(", ", name + ": ", "");
            if (rule.priority() != null) {
                parts.add(PoolSetting.spell(rule.priority()));
            }
            if (rule.maxActive() != null) {
                parts.add("max-active " + rule.maxActive());
            }
            line.add(parts.toString());
        });
        return line.toString();
    }
}
