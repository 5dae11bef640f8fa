package dev.weir;

import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A setting is invalid, and nothing has changed. The message gives the pool, the key, the value and what is allowed.
 */
public final class InvalidSettingException extends IllegalArgumentException {

    private static final long serialVersionUID = 1L;

    /** The key that was refused. */
    private final PoolSetting setting;
    /** Why it was refused. */
    private final String problem;

    InvalidSettingException(String pool, PoolSetting setting, @Nullable Object value, String problem) {
        super("Pool '" + pool + "': " + setting.key() + " is " + spell(value) + ", but " + problem);
        this.setting = setting;
        this.problem = problem;
    }

    /** {@return the key that was refused} */
    public PoolSetting setting() {
        return setting;
    }

    /** {@return the end of the message, such as "must be from 1 to 10000"} */
    public String problem() {
        return problem;
    }

    private static String spell(@Nullable Object value) {
        if (value instanceof Enum<?> constant) {
            return PoolSetting.spell(constant);
        }
        if (value instanceof Duration duration) {
            return duration.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
        }
        return value instanceof String ? "'" + value + "'" : String.valueOf(value);
    }
}
