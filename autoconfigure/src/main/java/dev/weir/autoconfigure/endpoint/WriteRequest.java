package dev.weir.autoconfigure.endpoint;

import dev.weir.PoolSetting;
import dev.weir.autoconfigure.properties.SettingText;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every field that the caller sent with a write, known to us or not. */
record WriteRequest(Map<String, @Nullable Object> fields) {

    /**
     * The fields as settings, read as configuration is.
     *
     * @throws BadFieldException if one is no setting, is repeated, or has a value that cannot be read
     */
    Map<PoolSetting, @Nullable Object> values() {
        if (fields.isEmpty()) {
            throw new BadFieldException(null, "There is nothing to change; send settings such as {\"maxSize\": 32}");
        }
        Map<PoolSetting, @Nullable Object> values = new EnumMap<>(PoolSetting.class);
        fields.forEach((field, value) -> {
            try {
                PoolSetting key = SettingText.setting(field);
                if (values.containsKey(key)) {
                    throw new IllegalArgumentException(key.key() + " is given twice");
                }
                values.put(key, value == null ? null : SettingText.parse(key.key(), value.toString()));
            } catch (IllegalArgumentException e) {
                throw new BadFieldException(field, e.getMessage());
            }
        });
        return values;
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
