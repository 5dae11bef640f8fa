package dev.weir.autoconfigure.properties;

import static dev.weir.autoconfigure.properties.PropertyPath.POOL_KEYS;
import static dev.weir.autoconfigure.properties.PropertyPath.ROOT_KEYS;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;

/** Everything under {@code weir}, checked. The first mistake is thrown as Boot's exception for an invalid value. */
public record WeirSettings(
        List<PoolDefinition> pools, @Nullable Property defaultPool, WeirProperties properties) {

    private static final String TOO_LATE =
            "its property source was added after the beans were defined; use the application's own files";

    /** Reads the environment as it is now. */
    public static WeirSettings from(ConfigurableEnvironment environment) {
        var binding = new Binding(environment);
        return from(binding, binding.pools());
    }

    /** Keeps the names that the beans have, and refuses a late property source that needs other beans. */
    public static WeirSettings forBeans(List<PoolName> beans, ConfigurableEnvironment environment) {
        var binding = new Binding(environment);
        for (PoolName pool : binding.pools()) {
            if (beans.stream().noneMatch(bean -> Spelling.same(bean.value(), pool.value()))) {
                throw pool.refuse(TOO_LATE);
            }
        }
        Property enabled = binding.under("weir", ROOT_KEYS).get("enabled");
        if (enabled != null && SettingText.isFalse(enabled.text())) {
            throw enabled.refuse(TOO_LATE);
        }
        return from(binding, beans);
    }

    /** Whether {@code weir.enabled} is anything but a word for false. A mistake in it is left for {@link #from}. */
    public static boolean isEnabled(Environment environment) {
        return !SettingText.isFalse(
                Binder.get(environment).bind("weir.enabled", String.class).orElseGet(() -> ""));
    }

    private static WeirSettings from(Binding binding, List<PoolName> names) {
        Map<String, Property> root = binding.under("weir", ROOT_KEYS);
        Map<String, Property> defaults = binding.under("weir.defaults", POOL_KEYS);
        Property inherits = defaults.get("inherit-deadline");
        if (inherits != null) {
            throw inherits.refuse("inherit-deadline drops tasks whose submitter's time is up, so it is no default;"
                    + " set it on each pool whose work is of no use by then");
        }
        var values = new MapConfigurationPropertySource();
        put(values, "weir", root);
        put(values, "weir.defaults", defaults);
        Property requests = defaults.get("requests");
        if (requests != null) {
            throw requests.refuse(
                    "requests cannot be a default, since each request goes to one pool; set it on that pool");
        }
        List<PoolDefinition> pools = new ArrayList<>();
        for (PoolName name : names) {
            Map<String, Property> own = binding.under(Binding.heading(name.value()), POOL_KEYS);
            put(values, "weir.pools[" + name.value() + "]", own);
            pools.add(new PoolDefinition(name, own, defaults));
        }
        WeirProperties properties = new Binder(values).bindOrCreate("weir", WeirProperties.class);
        String chosen = properties.defaultPool();
        Property defaultPool = chosen == null
                ? null
                : Objects.requireNonNull(root.get("default-pool"))
                        .withText(find(pools, chosen).map(PoolDefinition::name).orElse(chosen));
        return new WeirSettings(List.copyOf(pools), defaultPool, properties);
    }

    /** Boot's converters would guess: they take {@code 60} for 60ms. So the binder gets values that are read already. */
    private static void put(MapConfigurationPropertySource values, String heading, Map<String, Property> keys) {
        keys.forEach((key, property) -> {
            Object value = property.read(text -> SettingText.parse(key, text));
            if (value != null) { // A size stays text, for the sake of formulas.
                values.put(heading + "." + key, key.endsWith("-size") ? property.text() : value);
            }
        });
    }

    /** Whether any pool has {@code requests}. */
    public boolean limitsRequests() {
        return pools.stream().anyMatch(pool -> !pool.requests().isEmpty());
    }

    /** The pool with this name, however it is spelt. */
    public Optional<PoolDefinition> pool(String name) {
        return find(pools, name);
    }

    private static Optional<PoolDefinition> find(List<PoolDefinition> pools, String name) {
        return pools.stream().filter(pool -> Spelling.same(pool.name(), name)).findFirst();
    }
}
