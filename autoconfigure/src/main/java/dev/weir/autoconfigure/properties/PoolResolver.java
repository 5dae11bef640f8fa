package dev.weir.autoconfigure.properties;

import static dev.weir.PoolSetting.CORE_SIZE;
import static dev.weir.PoolSetting.MAX_SIZE;
import static dev.weir.PoolSetting.REJECTION_POLICY;
import static dev.weir.PoolSetting.THREADS;
import static dev.weir.PoolSetting.TYPE;
import static dev.weir.autoconfigure.properties.Keys.REJECTION_HANDLER;
import static dev.weir.autoconfigure.properties.Keys.THREAD_FACTORY;

import dev.weir.InvalidSettingException;
import dev.weir.PoolSetting;
import dev.weir.PoolSettings;
import dev.weir.PoolType;
import dev.weir.ThreadKind;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lays a pool's own keys over the defaults. The core then checks the result. */
final class PoolResolver {

    private final Map<String, Property> defaults;
    private final Map<PoolSetting, Value> defaultValues = new EnumMap<>(PoolSetting.class);
    private final Problems problems;

    private record Value(@Nullable Object parsed, Property property, boolean own) {

        boolean isNumber() {
            return !SizeText.isFormula(SettingText.clean(property.text()));
        }

        boolean isOwnNumber() {
            return own && isNumber();
        }

        /** The pool's own value outweighs a default, and after that a number outweighs a formula. */
        int weight() {
            return (own ? 2 : 0) + (isNumber() ? 1 : 0);
        }
    }

    PoolResolver(Map<String, Property> defaults, Problems problems) {
        this.defaults = defaults;
        this.problems = problems;
        parse("Every pool", defaults, false, defaultValues);
    }

    /** The pool, or nothing if it has a problem. */
    Optional<PoolDefinition> resolve(PoolName poolName, Map<String, Property> own) {
        BeanName name = poolName.chosen();
        String subject = "Pool '" + name + "'";
        Map<PoolSetting, Value> values = new EnumMap<>(defaultValues);
        if (!parse(subject, own, true, values)) {
            return Optional.empty();
        }
        skipDefaultsThatDoNotApply(values);
        reconcileSizes(values);
        try {
            PoolSettings settings = PoolSettings.of(
                    name.value(), builder -> values.forEach((key, value) -> builder.set(key, value.parsed())));
            return Optional.of(new PoolDefinition(
                    name,
                    poolName.otherSpellings(),
                    settings,
                    rejectionHandler(subject, own),
                    threadFactory(subject, own, settings),
                    propagateContext(subject, own),
                    taskDecorators(subject, own)));
        } catch (InvalidSettingException e) {
            Value refused = values.get(e.setting());
            if (refused == null) {
                throw e;
            }
            problems.add(refused.property(), String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    private boolean parse(String subject, Map<String, Property> keys, boolean own, Map<PoolSetting, Value> values) {
        boolean readable = true;
        for (PoolSetting setting : PoolSetting.values()) {
            Property property = keys.get(setting.key());
            if (property != null) {
                try {
                    values.put(setting, new Value(SettingText.parse(setting, property.text()), property, own));
                } catch (IllegalArgumentException e) {
                    problems.add(property, subject + ": " + e.getMessage());
                    readable = false;
                }
            }
        }
        return readable;
    }

    private static void skipDefaultsThatDoNotApply(Map<PoolSetting, Value> values) {
        PoolType type = valueOr(values.get(TYPE), PoolType.class, PoolType.STANDARD);
        ThreadKind threads = THREADS.appliesTo(type, ThreadKind.PLATFORM)
                ? valueOr(values.get(THREADS), ThreadKind.class, ThreadKind.PLATFORM)
                : ThreadKind.PLATFORM;
        values.entrySet()
                .removeIf(entry -> !entry.getValue().own() && !entry.getKey().appliesTo(type, threads));
    }

    /** Where core is above max the weaker is dropped, and so follows the other. In a tie the bound holds. */
    private static void reconcileSizes(Map<PoolSetting, Value> values) {
        Value core = values.get(CORE_SIZE);
        Value max = values.get(MAX_SIZE);
        if (core != null
                && max != null
                && valueOr(core, Integer.class, 0) > valueOr(max, Integer.class, 0)
                && !(core.isOwnNumber() && max.isOwnNumber())) {
            values.remove(core.weight() > max.weight() ? MAX_SIZE : CORE_SIZE);
        }
    }

    private @Nullable BeanName rejectionHandler(String subject, Map<String, Property> own) {
        Property policy = own.get(REJECTION_POLICY.key());
        BeanName handler = beanName(subject, REJECTION_HANDLER, own, policy == null);
        if (handler != null && policy != null) {
            problems.add(policy, subject + ": rejection-handler takes the place of rejection-policy; remove one");
        }
        return handler;
    }

    private @Nullable BeanName threadFactory(String subject, Map<String, Property> own, PoolSettings settings) {
        boolean makesThreads = CORE_SIZE.appliesTo(settings.type(), settings.threads());
        Property property = own.get(THREAD_FACTORY);
        if (property != null && !property.text().isBlank() && !makesThreads) {
            problems.add(
                    property,
                    subject
                            + ": thread-factory does not apply to a work-stealing pool or to virtual threads; remove it");
        }
        return beanName(subject, THREAD_FACTORY, own, makesThreads);
    }

    private @Nullable Boolean propagateContext(String subject, Map<String, Property> own) {
        Property property = own.getOrDefault(Keys.PROPAGATE_CONTEXT, defaults.get(Keys.PROPAGATE_CONTEXT));
        if (property == null || property.text().isBlank()) {
            return null;
        }
        String key = subject + ": " + Keys.PROPAGATE_CONTEXT;
        return problems.attempt(property, () -> SettingText.read(key, property.text(), SettingText::flag))
                .orElse(null);
    }

    private @Nullable BeanName taskDecorators(String subject, Map<String, Property> own) {
        Property property = own.getOrDefault(Keys.TASK_DECORATORS, defaults.get(Keys.TASK_DECORATORS));
        if (property == null) {
            return null;
        }
        String key = subject + ": " + Keys.TASK_DECORATORS;
        return problems.attempt(property, () -> SettingText.read(key, property.text(), SettingText::beanNames))
                .map(names -> new BeanName(String.join(", ", names), key, property))
                .orElse(null);
    }

    private @Nullable BeanName beanName(String subject, String key, Map<String, Property> own, boolean defaultApplies) {
        Property property = own.getOrDefault(key, defaultApplies ? defaults.get(key) : null);
        return property == null || property.text().isBlank()
                ? null
                : new BeanName(SettingText.clean(property.text()), subject + ": " + key, property);
    }

    private static <T> T valueOr(@Nullable Value value, Class<T> type, T fallback) {
        return value == null || value.parsed() == null ? fallback : type.cast(value.parsed());
    }
}
