package dev.weir.autoconfigure.endpoint;

import dev.weir.Outcome;
import dev.weir.PoolSetting;
import dev.weir.TaskRule;
import dev.weir.autoconfigure.properties.SettingText;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Spells values with text, numbers and flags only, so that they read the same through any JSON library. */
final class Json {

    private Json() {}

    /** {@code CORE_SIZE} as {@code coreSize}. */
    static String name(Enum<?> constant) {
        var name = new StringBuilder(PoolSetting.spell(constant));
        for (int dash = name.indexOf("-"); dash >= 0; dash = name.indexOf("-", dash)) {
            name.deleteCharAt(dash).setCharAt(dash, Character.toUpperCase(name.charAt(dash)));
        }
        return name.toString();
    }

    static List<String> names(Collection<PoolSetting> keys) {
        return keys.stream().map(Json::name).toList();
    }

    /** In the form that a write accepts. */
    static Map<String, Object> settings(Collection<PoolSetting> keys, Function<PoolSetting, @Nullable Object> values) {
        Map<String, Object> settings = new LinkedHashMap<>();
        for (PoolSetting key : keys) {
            Object value = values.apply(key);
            settings.put(
                    name(key),
                    value instanceof Integer || value instanceof Boolean ? value : SettingText.format(value));
        }
        return settings;
    }

    /** By task name. A part that a rule does not set is left out. */
    static Map<String, Map<String, Object>> rules(Map<String, TaskRule> rules) {
        Map<String, Map<String, Object>> byName = new TreeMap<>();
        rules.forEach((name, rule) -> {
            Map<String, Object> parts = new LinkedHashMap<>();
            if (rule.priority() != null) {
                parts.put("priority", name(rule.priority()));
            }
            if (rule.maxActive() != null) {
                parts.put("maxActive", rule.maxActive());
            }
            byName.put(name, parts);
        });
        return byName;
    }

    static Map<String, Long> outcomes(Map<Outcome, Long> counts) {
        Map<String, Long> outcomes = new LinkedHashMap<>();
        for (Outcome outcome : Outcome.values()) {
            outcomes.put(name(outcome), counts.getOrDefault(outcome, 0L));
        }
        return outcomes;
    }

    static double millis(Duration duration) {
        return duration.toNanos() / 1e6;
    }

    static String time(Instant instant) {
        return instant.truncatedTo(ChronoUnit.MILLIS).toString();
    }
}
