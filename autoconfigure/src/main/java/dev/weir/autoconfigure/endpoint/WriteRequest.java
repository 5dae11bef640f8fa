package dev.weir.autoconfigure.endpoint;

import dev.weir.PoolSetting;
import dev.weir.TaskRule;
import dev.weir.autoconfigure.properties.SettingText;
import dev.weir.autoconfigure.properties.TaskRuleText;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Every field that the caller sent with a write, known to us or not. */
record WriteRequest(Map<String, @Nullable Object> fields) {

    /**
     * The fields as settings, read as configuration is. A field for one task name changes that part of {@code rules}.
     *
     * @throws BadFieldException if one is no setting, is repeated, or has a value that cannot be read
     */
    Map<PoolSetting, @Nullable Object> values(Map<String, TaskRule> rules) {
        if (fields.isEmpty()) {
            throw new BadFieldException(null, "There is nothing to change; send settings such as {\"maxSize\": 32}");
        }
        Map<PoolSetting, @Nullable Object> values = new EnumMap<>(PoolSetting.class);
        Map<String, TaskRule> changed = rules;
        boolean byName = false;
        for (var field : fields.entrySet()) {
            Optional<String> ruleKey = TaskRuleText.canonicalKey(field.getKey());
            Object value = field.getValue();
            try {
                String key = ruleKey.orElseGet(
                        () -> SettingText.setting(field.getKey()).key());
                Object parsed = value == null ? null : SettingText.parse(key, value.toString());
                if (ruleKey.isPresent()) {
                    changed = TaskRuleText.apply(changed, key, parsed);
                    byName = true;
                } else {
                    putOnce(values, SettingText.setting(key), parsed);
                }
            } catch (IllegalArgumentException e) {
                throw new BadFieldException(field.getKey(), e.getMessage());
            }
        }
        if (byName && values.put(PoolSetting.TASKS, changed) != null) {
            throw new BadFieldException("tasks", "Send either all of tasks, or keys for single names");
        }
        return values;
    }

    private static void putOnce(Map<PoolSetting, @Nullable Object> values, PoolSetting key, @Nullable Object value) {
        if (values.containsKey(key)) {
            throw new IllegalArgumentException(key.key() + " is given twice");
        }
        values.put(key, value);
    }

    static final class BadFieldException extends RuntimeException {

        private static final long serialVersionUID = 1L;

        private final @Nullable String field;

        private BadFieldException(@Nullable String field, @Nullable String message) {
            super(message);
            this.field = field;
        }

        @Nullable
        String field() {
            return field;
        }
    }
}
