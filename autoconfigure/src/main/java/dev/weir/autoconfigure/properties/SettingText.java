package dev.weir.autoconfigure.properties;

import dev.weir.PoolSetting;
import dev.weir.RejectionPolicy;
import java.text.Normalizer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and writes values as people type them, in configuration and at the endpoint. The pool checks their range. */
public final class SettingText {

    static final Map<String, PoolSetting> SETTINGS =
            Stream.of(PoolSetting.values()).collect(Collectors.toMap(PoolSetting::key, setting -> setting));

    private SettingText() {}

    /** The setting with this key, however it is spelt, or else an {@link IllegalArgumentException}. */
    public static PoolSetting setting(String key) {
        return choice(PoolSetting.values(), key, "unknown key; the keys are ");
    }

    /**
     * The value of a key as the manual spells it: null for no limit, and for a blank that takes back a default.
     *
     * @throws IllegalArgumentException if the text is no such value; the message has the key, the text and the cause
     */
    public static @Nullable Object parse(String key, String text) {
        try {
            PoolSetting setting = SETTINGS.get(key);
            return setting != null ? valueOf(setting, clean(text)) : valueOf(key, clean(text));
        } catch (IllegalArgumentException | ArithmeticException e) {
            String cause = e instanceof ArithmeticException ? "is far beyond any limit" : e.getMessage();
            throw new IllegalArgumentException(key + " is '" + Spelling.printable(text) + "', but " + cause, e);
        }
    }

    /** A value as YAML spells it. {@link #parse} reads it back. */
    public static String format(@Nullable Object value) {
        if (value instanceof Duration duration) {
            return DurationText.format(duration);
        }
        if (value instanceof Map<?, ?> rules) {
            return TaskRuleText.format(rules);
        }
        return value instanceof Enum<?> constant ? PoolSetting.spell(constant) : Objects.toString(value, "none");
    }

    /** Without outer space, full-width forms, or the quotes that properties files and env files pass on. */
    public static String clean(String text) {
        // Loading the normalizer's tables would slow every start-up.
        String plain = text.matches("\\p{ASCII}*") ? text : Normalizer.normalize(text, Normalizer.Form.NFKC);
        return plain.strip().replaceFirst("^([\"'])(.*)\\1$", "$2");
    }

    static boolean isFalse(String text) {
        return clean(text).matches("(?i)false|no|off|0");
    }

    private static @Nullable Object valueOf(PoolSetting setting, String text) {
        Class<?> type = setting.valueType();
        if (setting == PoolSetting.TASKS) {
            return TaskRuleText.parse(text);
        } else if (setting == PoolSetting.FAIR_BY && text.matches("(?i)off|false|null|")) {
            return "none";
        } else if (text.length() > 200) {
            throw new IllegalArgumentException("must be at most 200 characters long");
        } else if (setting.isOptional() && text.matches("(?i)none|off|false|null|")) {
            return null; // YAML hands over off as false, and null as empty text.
        } else if (type == Integer.class) {
            return SizeText.parse(text, Runtime.getRuntime().availableProcessors());
        } else if (type == Duration.class) {
            return DurationText.parse(text);
        } else if (type.getEnumConstants() instanceof Enum<?>[] constants) {
            String jdkPolicy = "^(?:(?:javautilconcurrent)?threadpoolexecutor\\$?)?(\\w+)policy$";
            return choice(
                    constants,
                    type == RejectionPolicy.class ? Spelling.fold(text).replaceFirst(jdkPolicy, "$1") : text,
                    "must be one of ");
        }
        return type == Boolean.class ? flag(text) : text;
    }

    private static @Nullable Object valueOf(String key, String text) {
        return switch (key) {
            case "task-decorators" -> decorators(text);
            case "enabled", "propagate-context", "endpoint.show-details" -> text.isEmpty() ? null : flag(text);
            case "shutdown-timeout" -> timeout(text);
            case "expected-exceptions" ->
                names(text).filter(name -> !name.equalsIgnoreCase("none")).toList();
            case "requests" -> pathPatterns(text);
            case "endpoint.mdc-keys" -> names(text).toList();
            default -> key.startsWith("tasks[") ? TaskRuleText.parseValue(key, text) : text.isEmpty() ? null : text;
        };
    }

    /** A properties file passes on the brackets of {@code [a, b]}. */
    private static Stream<String> names(String text) {
        return Stream.of(text.replaceFirst("^\\[(.*)]$", "$1").split(","))
                .map(SettingText::clean)
                .filter(name -> !name.isEmpty());
    }

    /** A variable's regular expression may have commas. As in a controller's mapping, the first slash is optional. */
    private static List<String> pathPatterns(String text) {
        List<String> patterns = Stream.of(text.replaceFirst("^\\[(.*)]$", "$1").split(",(?![^{]*})"))
                .map(SettingText::clean)
                .filter(pattern -> !pattern.matches("(?i)none|off|false|null|"))
                .toList();
        if (patterns.stream().anyMatch(pattern -> pattern.matches("(?is).*(\\s|://|[;#]).*|true|all"))) {
            throw new IllegalArgumentException("takes only paths, such as /api/**, with commas between them");
        }
        return patterns.stream()
                .map(pattern -> pattern.startsWith("/") ? pattern : "/" + pattern)
                .toList();
    }

    private static List<String> decorators(String text) {
        List<String> names = names(text)
                .map(name -> name.matches("(?i)all|none") ? Spelling.fold(name) : name)
                .toList();
        if (names.stream().distinct().count() < names.size()) {
            throw new IllegalArgumentException("names a bean twice");
        }
        return names.isEmpty() ? List.of("none") : names;
    }

    private static Duration timeout(String text) {
        Duration timeout = DurationText.parse(text);
        if (timeout.isNegative() || timeout.toDays() >= 365) {
            throw new IllegalArgumentException("must be 0 or more, and under 365 days");
        }
        return timeout;
    }

    private static boolean flag(String text) {
        if (!isFalse(text) && !text.matches("(?i)true|yes|on|1")) {
            throw new IllegalArgumentException("must be true or false");
        }
        return !isFalse(text);
    }

    private static <E extends Enum<?>> E choice(E[] constants, String text, String problem) {
        return Stream.of(constants)
                .filter(constant -> Spelling.same(constant.name(), text))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        problem + Stream.of(constants).map(PoolSetting::spell).collect(Collectors.joining(", "))));
    }
}
