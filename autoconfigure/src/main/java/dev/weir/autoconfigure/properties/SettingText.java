package dev.weir.autoconfigure.properties;

import dev.weir.PoolSetting;
import dev.weir.RejectionPolicy;
import java.text.Normalizer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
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
        return read(setting.key(), text, trimmed -> value(setting.valueType(), trimmed));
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

    /** Applies a parser whose exceptions hold only the end of a sentence, and gives them the beginning. */
    static <T> T read(String key, String text, Function<String, T> parser) {
        try {
            if (text.length() > LONGEST_VALUE) {
                throw new IllegalArgumentException("must be at most " + LONGEST_VALUE + " characters long");
            }
            return parser.apply(clean(text));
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
        if (type == Boolean.class) {
            return flag(text);
        }
        return type.isEnum() ? choice(type, text) : text;
    }

    static boolean flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw new IllegalArgumentException("must be true or false");
        };
    }

    /** Bean names, or the one word {@code all} or {@code none}. */
    static List<String> beanNames(String text) {
        List<String> names = Arrays.stream(text.replaceFirst("^\\[(.*)]$", "$1").split(","))
                .map(SettingText::clean)
                .filter(name -> !name.isEmpty())
                .map(name -> name.matches("(?i)all|none") ? name.toLowerCase(Locale.ROOT) : name)
                .toList();
        if (names.size() > 1 && (names.contains("all") || names.contains("none"))) {
            throw new IllegalArgumentException("all and none stand alone; write one of them, or only names of beans");
        }
        if (Set.copyOf(names).size() < names.size()) {
            throw new IllegalArgumentException("it names a bean twice");
        }
        return names.isEmpty() ? List.of("none") : names;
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
