package dev.weir.autoconfigure.properties;

import dev.weir.PoolType;
import dev.weir.autoconfigure.properties.Binding.Value;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;

/** Everything under {@code weir}, checked. */
public record WeirSettings(
        List<PoolDefinition> pools, @Nullable BeanName defaultPool, WeirProperties properties) {

    private static final String TOO_LATE = "its property source was added after the beans were defined; ";

    /**
     * Reads the environment as it is now.
     *
     * @throws InvalidConfigurationException with every problem found
     */
    public static WeirSettings from(ConfigurableEnvironment environment) {
        return from(new Binding(environment), List.of());
    }

    /** As {@link #from}, and refuses what a late property source asks for that needs other beans than were defined. */
    public static WeirSettings forBeans(List<PoolDeclaration> defined, ConfigurableEnvironment environment) {
        var binding = new Binding(environment);
        WeirSettings settings = from(binding, defined);
        Value enabled = binding.under("weir").get("enabled");
        if (enabled != null && !settings.properties.enabled()) {
            binding.problems()
                    .add(
                            enabled.property(),
                            "weir.enabled is false, but " + TOO_LATE + "set it in the application's own files");
        }
        for (PoolDefinition pool : settings.pools) {
            PoolDeclaration bean = defined.stream()
                    .filter(each -> each.name().equals(pool.name()))
                    .findFirst()
                    .orElseThrow(
                            () -> pool.beanName().refuse(TOO_LATE + "name the pool in the application's own files"));
            Value type = binding.withDefaults(pool.name()).get("type");
            if (type != null && bean.scheduled() != (type.parsed() == PoolType.SCHEDULED)) {
                binding.problems()
                        .add(
                                type.property(),
                                "Pool '" + pool.name() + "': type needs another class of bean, but " + TOO_LATE
                                        + "set it in the application's own files");
            }
        }
        binding.problems().throwIfAny();
        return settings;
    }

    /** Whether {@code weir.enabled} is anything but a word for false. A mistake in it is left for {@link #from}. */
    public static boolean isEnabled(Environment environment) {
        return !Binder.get(environment)
                .bind("weir.enabled", String.class)
                .map(SettingText::isFalse)
                .orElseGet(() -> false);
    }

    private static WeirSettings from(Binding binding, List<PoolDeclaration> defined) {
        List<PoolDefinition> pools = binding.poolNames().stream()
                .map(PoolName::chosen)
                // A late source may spell a name in another way, and the bean's name holds.
                .map(name -> defined.stream()
                        .map(PoolDeclaration::beanName)
                        .filter(bean -> Spelling.same(bean.value(), name.value()))
                        .findFirst()
                        .orElse(name))
                .flatMap(name -> new PoolResolver(name, binding).resolve().stream())
                .toList();
        Value timeout = binding.under("weir").get("shutdown-timeout");
        if (timeout != null
                && timeout.parsed() instanceof Duration length
                && (length.isNegative() || length.toDays() >= 365)) {
            binding.problems().add(timeout.property(), "shutdown-timeout must be 0 or more, and under 365 days");
        }
        binding.problems().throwIfAny();
        Value chosen = binding.under("weir").get("default-pool");
        BeanName defaultPool = chosen != null && chosen.parsed() instanceof String name
                ? new BeanName(
                        find(pools, name).map(PoolDefinition::name).orElse(name), "default-pool", chosen.property())
                : null;
        return new WeirSettings(pools, defaultPool, binding.properties());
    }

    /** By default this leaves time to report within the 30 seconds that Kubernetes allows. */
    public Duration shutdownTimeout() {
        return properties.shutdownTimeout();
    }

    public boolean showDetails() {
        return properties.endpoint().showDetails();
    }

    /** The pool with this name, however it is spelt. */
    public Optional<PoolDefinition> pool(String name) {
        return find(pools, name);
    }

    private static Optional<PoolDefinition> find(List<PoolDefinition> pools, String name) {
        return pools.stream().filter(pool -> Spelling.same(pool.name(), name)).findFirst();
    }
}
