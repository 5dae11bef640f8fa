package dev.weir.autoconfigure.properties;

import dev.weir.PoolSetting;
import dev.weir.RejectionPolicy;
import java.text.Normalizer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the values of settings as people type them. Configuration and the endpoint both read through it.
 * Whether a value is in range is for the pool to say.
 */
public final class SettingText {

    private static final int LONGEST_VALUE = 200;
    private static final Pattern ASCII = Pattern.compile("\\p{ASCII}*");
    private static final Pattern QUOTED = Pattern.compile("^([\"'])(.*)\\1$");
    private static final Pattern JDK_POLICY =
            Pattern.compile("(?:(?:javautilconcurrent)?threadpoolexecutor\\$?)?(\\w+)policy");

    /** YAML hands over {@code off} as {@code false}, and {@code null} as empty text. */
    private static final Set<String> NO_LIMIT = Set.of("none", "off", "false", "null", "");

    private SettingText() {}

    /**
     * The value of the setting's {@linkplain PoolSetting#valueType type}, or null for no limit.
     *
     * @throws IllegalArgumentException if the text is no such value; the message has the key, the text and the fix
     */
    public static @Nullable Object parse(PoolSetting setting, String text) {
        if (setting.isOptional() && NO_LIMIT.contains(clean(text).toLowerCase(Locale.ROOT))) {
            return null;
        }
        return parse(setting.key(), setting.valueType(), text);
    }

    /** A value as YAML spells it. {@link #parse} reads it back. */
    public static String format(@Nullable Object value) {
        if (value instanceof Duration duration) {
            return DurationText.format(duration);
        }
        if (value instanceof Enum<?> constant) {
            return PoolSetting.spell(constant);
        }
        return value == null ? "none" : value.toString();
    }

    /** A value of this type, for any key. */
    static Object parse(String key, Class<?> type, String text) {
        try {
            if (text.length() > LONGEST_VALUE && type != String.class && type != List.class) {
                throw new IllegalArgumentException("must be at most " + LONGEST_VALUE + " characters long");
            }
            return value(type, clean(text));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(key + " is " + Spelling.quote(text) + ", but " + e.getMessage(), e);
        }
    }

    /** Without outer space, full-width forms, or the quotes that properties files and env files pass on. */
    static String clean(String text) {
        // Loading the normalizer's tables would slow every start-up.
        String plain = ASCII.matcher(text).matches() ? text : Normalizer.normalize(text, Normalizer.Form.NFKC);
        return QUOTED.matcher(plain.strip()).replaceFirst("$2");
    }

    private static Object value(Class<?> type, String text) {
        if (type == Integer.class) {
            return SizeText.parse(text, Runtime.getRuntime().availableProcessors());
        }
        if (type == Duration.class) {
            return DurationText.parse(text);
        }
        if (type == Boolean.class || type == boolean.class) {
            return flag(text);
        }
        if (type == List.class) {
            return list(text);
        }
        return type.isEnum() ? choice(type, text) : text;
    }

    static boolean isFalse(String text) {
        return clean(text).matches("(?i)false|no|off|0");
    }

    private static boolean flag(String text) {
        if (!isFalse(text) && !text.matches("(?i)true|yes|on|1")) {
            throw new IllegalArgumentException("must be true or false");
        }
        return !isFalse(text);
    }

    /** A properties file passes on the brackets of {@code [a, b]}. */
    private static List<String> list(String text) {
        return Arrays.stream(text.replaceFirst("^\\[(.*)]$", "$1").split(","))
                .map(SettingText::clean)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    private static Enum<?> choice(Class<?> type, String text) {
        Enum<?>[] constants = (Enum<?>[]) type.getEnumConstants();
        String word = Spelling.fold(text);
        if (type == RejectionPolicy.class) {
            word = JDK_POLICY.matcher(word).replaceFirst("$1");
        }
        for (Enum<?> constant : constants) {
            if (Spelling.fold(constant.name()).equals(word)) {
                return constant;
            }
        }
        List<String> choices = Arrays.stream(constants).map(PoolSetting::spell).toList();
        throw new IllegalArgumentException("must be one of " + String.join(", ", choices));
    }
}
