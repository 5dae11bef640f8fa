package dev.weir.autoconfigure.properties;

import static dev.weir.autoconfigure.properties.SettingText.SETTINGS;

import dev.weir.InvalidSettingException;
import dev.weir.PoolSetting;
import dev.weir.PoolSettings;
import dev.weir.PoolType;
import dev.weir.SettingsBuilder;
import dev.weir.TaskRule;
import dev.weir.ThreadKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/** One pool's own keys, laid over those of the defaults that apply to it. */
public final class PoolDefinition {

    private final PoolName name;
    private final Map<String, Property> keys;
    private final PoolSettings settings;

    PoolDefinition(PoolName name, Map<String, Property> own, Map<String, Property> defaults) {
        this.name = name;
        this.keys = new HashMap<>(defaults);
        keys.putAll(own);
        PoolType type = value("type") instanceof PoolType given ? given : PoolType.STANDARD;
        ThreadKind threads = type != PoolType.WORK_STEALING && value("threads") instanceof ThreadKind given
                ? given
                : ThreadKind.PLATFORM;
        keys.keySet().removeIf(key -> !own.containsKey(key) && !applies(key, type, threads, own));
        reconcileSizes(own);
        try {
            settings = PoolSettings.of(name(), this::applyTo);
        } catch (InvalidSettingException e) {
            Property key = keys.get(e.setting().key());
            throw key == null
                    ? name.origin().refusePool(name(), String.valueOf(e.getMessage()))
                    : key.refuse(e.getMessage());
        }
        if (bean("rejection-handler") != null && own.containsKey("rejection-policy")) {
            throw refuse("rejection-policy", "rejection-handler takes the place of rejection-policy; remove one");
        }
        if (bean("thread-factory") != null && !applies("thread-factory", type, threads, own)) {
            throw refuse("thread-factory", "thread-factory does not apply to work-stealing or to virtual threads");
        }
        if (!requests().isEmpty() && type == PoolType.WORK_STEALING) {
            throw refuse("requests", "a work-stealing pool cannot limit requests");
        }
        if (!requests().isEmpty() && !keys.containsKey("max-size")) {
            throw refuse("requests", "requests needs a max-size, which is how many of them may run at once");
        }
    }

    public String name() {
        return name.value();
    }

    public PoolSettings settings() {
        return settings;
    }

    /** Sets only the keys that were given, so that the others still follow what is set afterwards. */
    public void applyTo(SettingsBuilder<?> builder) {
        for (PoolSetting setting : PoolSetting.values()) {
            if (keys.containsKey(setting.key())) {
                builder.set(setting, value(setting.key()));
            }
        }
        List<String> ruleKeys =
                keys.keySet().stream().filter(key -> key.startsWith("tasks[")).toList();
        if (!ruleKeys.isEmpty()) {
            Map<String, TaskRule> rules = keys.containsKey("tasks")
                    ? TaskRuleText.parse(SettingText.clean(keys.get("tasks").text()))
                    : Map.of();
            for (String key : ruleKeys) {
                rules = TaskRuleText.apply(rules, key, value(key));
            }
            builder.set(PoolSetting.TASKS, rules);
        }
    }

    /** Null if the key is not set. */
    public @Nullable Boolean propagateContext() {
        return (Boolean) value("propagate-context");
    }

    /** Bean names, outermost first, or the one word {@code all} or {@code none}; null if the key is not set. */
    public @Nullable List<String> taskDecorators() {
        return value("task-decorators") instanceof List<?> names
                ? names.stream().map(Object::toString).toList()
                : null;
    }

    /** The path patterns of {@code requests}. */
    public List<String> requests() {
        return value("requests") instanceof List<?> patterns
                ? patterns.stream().map(Object::toString).toList()
                : List.of();
    }

    /** The classes of {@code expected-exceptions}. A name that is no exception's is refused. */
    public List<Class<? extends Throwable>> expectedExceptions(@Nullable ClassLoader loader) {
        String key = "expected-exceptions";
        List<Class<? extends Throwable>> types = new ArrayList<>();
        for (Object name : value(key) instanceof List<?> names ? names : List.of()) {
            String shown = Spelling.printable(name.toString());
            try {
                types.add(ClassUtils.forName(name.toString(), loader).asSubclass(Throwable.class));
            } catch (ClassNotFoundException | LinkageError e) {
                throw refuse(
                        key,
                        key + " takes full class names, and there is no class " + shown + " ("
                                + e.getClass().getSimpleName() + ")");
            } catch (ClassCastException e) {
                throw refuse(key, key + " takes exception classes, and " + shown + " is not an exception");
            }
        }
        return types;
    }

    /** The property of a key that names a bean, or null if it names none. */
    public @Nullable Property bean(String key) {
        return value(key) == null ? null : keys.get(key);
    }

    /** An error about a key, or about the pool if the key is not set. */
    public RuntimeException refuse(String key, String reason) {
        Property given = keys.get(key);
        return given == null ? name.refuse(reason) : given.refuse("Pool '" + name() + "': " + reason);
    }

    /** The keys whose values are not those of {@code other}, among the keys that are no {@link PoolSetting}. */
    public List<String> otherKeysDifferingFrom(PoolDefinition other) {
        return PropertyPath.POOL_KEYS.stream()
                .filter(key -> !SETTINGS.containsKey(key) && !Objects.equals(value(key), other.value(key)))
                .toList();
    }

    private @Nullable Object value(String key) {
        return keys.containsKey(key) ? SettingText.parse(key, keys.get(key).text()) : null;
    }

    private static boolean applies(String key, PoolType type, ThreadKind threads, Map<String, Property> own) {
        return switch (key) {
            case "rejection-handler" -> !own.containsKey("rejection-policy");
            case "thread-factory" -> PoolSetting.CORE_SIZE.appliesTo(type, threads);
            default ->
                key.startsWith("tasks[")
                        ? PoolSetting.TASKS.appliesTo(type, threads)
                        : !SETTINGS.containsKey(key) || SETTINGS.get(key).appliesTo(type, threads);
        };
    }

    /** Where core is above max the weaker follows the other, and in a tie core does. Two own numbers stay, as an error. */
    private void reconcileSizes(Map<String, Property> own) {
        if (value("core-size") instanceof Integer core && value("max-size") instanceof Integer max && core > max) {
            int coreWeight = weight("core-size", own);
            int maxWeight = weight("max-size", own);
            if (Math.min(coreWeight, maxWeight) < 3) {
                keys.remove(coreWeight > maxWeight ? "max-size" : "core-size");
            }
        }
    }

    /** The pool's own value outweighs a default, and after that a number outweighs a formula. */
    private int weight(String key, Map<String, Property> own) {
        boolean number = SizeText.isNumber(
                SettingText.clean(Objects.requireNonNull(keys.get(key)).text()));
        return (own.containsKey(key) ? 2 : 0) + (number ? 1 : 0);
    }
}
