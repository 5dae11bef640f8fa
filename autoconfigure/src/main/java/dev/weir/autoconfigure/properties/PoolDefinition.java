package dev.weir.autoconfigure.properties;

import dev.weir.InvalidSettingException;
import dev.weir.PoolSetting;
import dev.weir.PoolSettings;
import dev.weir.SettingsBuilder;
import dev.weir.autoconfigure.properties.Binding.Value;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pool as the configuration describes it, with the defaults applied. */
public final class PoolDefinition {

    private final BeanName beanName;
    private final Map<String, Value> values;
    private final PoolSettings settings;

    /** The core checks the values, and throws {@link InvalidSettingException}. */
    PoolDefinition(BeanName beanName, Map<String, Value> values) {
        this.beanName = beanName;
        this.values = values;
        this.settings = PoolSettings.of(beanName.value(), this::applyTo);
    }

    public String name() {
        return beanName.value();
    }

    public BeanName beanName() {
        return beanName;
    }

    public PoolSettings settings() {
        return settings;
    }

    /** Sets only the keys that were given, so that the others still follow what is set afterwards. */
    public void applyTo(SettingsBuilder<?> builder) {
        Stream.of(PoolSetting.values())
                .filter(setting -> values.containsKey(setting.key()))
                .forEach(setting -> builder.set(setting, value(setting.key())));
    }

    public @Nullable BeanName rejectionHandler() {
        return bean("rejection-handler");
    }

    public @Nullable BeanName threadFactory() {
        return bean("thread-factory");
    }

    /** Null if the key is not set. */
    public @Nullable Boolean propagateContext() {
        return (Boolean) value("propagate-context");
    }

    /** Bean names, outermost first, or the one word {@code all} or {@code none}; null if the key is not set. */
    public @Nullable List<String> taskDecorators() {
        if (!(value("task-decorators") instanceof List<?> names)) {
            return null;
        }
        return names.isEmpty()
                ? List.of("none")
                : names.stream()
                        .map(Object::toString)
                        .map(name -> name.matches("(?i)all|none") ? name.toLowerCase(Locale.ROOT) : name)
                        .toList();
    }

    /** An error about the value of {@code task-decorators}, given what follows "but" in its sentence. */
    public InvalidConfigurationException refuseTaskDecorators(String problem) {
        BeanName names = bean("task-decorators");
        return names == null ? beanName.refuse("it has no task-decorators key, and " + problem) : names.refuse(problem);
    }

    /** The keys whose values are not those of {@code other}, among the keys that are no {@link PoolSetting}. */
    public List<String> otherKeysDifferingFrom(PoolDefinition other) {
        return Keys.IN_POOL.stream()
                .filter(key -> !Keys.SETTINGS.containsKey(key) && !Objects.equals(value(key), other.value(key)))
                .toList();
    }

    private @Nullable Object value(String key) {
        Value value = values.get(key);
        return value == null ? null : value.parsed();
    }

    private @Nullable BeanName bean(String key) {
        Value value = values.get(key);
        return value == null || value.parsed() == null
                ? null
                : new BeanName(
                        SettingText.clean(value.property().text()), "Pool '" + name() + "': " + key, value.property());
    }
}
