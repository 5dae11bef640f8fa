package dev.weir.autoconfigure.properties;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.ConfigurableEnvironment;

/** Sorts the properties by pool and key, and keeps for each key the one that takes precedence. */
final class SettingsReader {

    /** Leaves time to report within the 30 seconds that Kubernetes allows by default. */
    private static final Duration DEFAULT_SHUTDOWN_TIMEOUT = Duration.ofSeconds(20);

    private final ConfigurableEnvironment environment;
    private final Problems problems = new Problems();
    private final Map<String, Property> root = new LinkedHashMap<>();
    private final Map<String, Property> defaults = new LinkedHashMap<>();
    private final Map<String, Pool> pools = new TreeMap<>();

    private record Pool(PoolName name, Map<String, Property> keys) {}

    SettingsReader(ConfigurableEnvironment environment) {
        this.environment = environment;
    }

    WeirSettings read() {
        for (Property property : Property.allIn(environment, Address::concernsWeir)) {
            problems.attempt(property, () -> Address.of(property))
                    .flatMap(Function.identity())
                    .ifPresent(address -> file(property, address));
        }
        resolvePlaceholders(root);
        resolvePlaceholders(defaults);
        var resolver = new PoolResolver(defaults, problems);
        List<PoolDefinition> definitions = new ArrayList<>();
        for (Pool pool : pools.values()) {
            resolvePlaceholders(pool.keys());
            resolver.resolve(pool.name(), pool.keys()).ifPresent(definitions::add);
        }
        var settings = new WeirSettings(
                List.copyOf(definitions),
                defaultPool(),
                rootValue(Keys.SHUTDOWN_TIMEOUT, SettingsReader::timeout).orElse(DEFAULT_SHUTDOWN_TIMEOUT),
                rootValue(Keys.SHOW_DETAILS, text -> !text.isEmpty() && SettingText.flag(text))
                        .orElse(false));
        problems.throwIfAny();
        return settings;
    }

    private void file(Property property, Address address) {
        Map<String, Property> keys = switch (address.section()) {
            case ROOT -> root;
            case DEFAULTS -> defaults;
            case POOL -> keysOfPool(property, address.pool());
        };
        if (address.key().isEmpty()) {
            return;
        }
        Property winner = keys.putIfAbsent(address.key(), property);
        if (winner != null
                && winner.hasSameSourceAs(property)
                && !winner.text().strip().equals(property.text().strip())) {
            problems.add(
                    property,
                    address.key() + " is also set by " + winner.name() + ", to " + Spelling.quote(winner.text())
                            + "; remove one");
        }
    }

    private Map<String, Property> keysOfPool(Property property, String spelling) {
        Pool pool = pools.computeIfAbsent(
                Spelling.fold(spelling), folded -> new Pool(new PoolName(), new LinkedHashMap<>()));
        pool.name().add(spelling, property, problems);
        return pool.keys();
    }

    private void resolvePlaceholders(Map<String, Property> keys) {
        keys.replaceAll((key, property) -> problems.attempt(
                        property, () -> environment.resolveRequiredPlaceholders(property.text()))
                .map(property::withText)
                .orElse(property));
    }

    private @Nullable BeanName defaultPool() {
        Property property = root.get(Keys.DEFAULT_POOL);
        if (property == null || property.text().isBlank()) {
            return null;
        }
        Pool pool = pools.get(Spelling.fold(SettingText.clean(property.text())));
        String name = pool == null
                ? SettingText.clean(property.text())
                : pool.name().chosen().value();
        return new BeanName(name, Keys.DEFAULT_POOL, property);
    }

    private <T> Optional<T> rootValue(String key, Function<String, T> parser) {
        return Optional.ofNullable(root.get(key))
                .flatMap(property -> problems.attempt(property, () -> SettingText.read(key, property.text(), parser)));
    }

    private static Duration timeout(String text) {
        Duration timeout = DurationText.parse(text);
        if (timeout.isNegative() || timeout.toDays() >= 365) {
            throw new IllegalArgumentException("must be 0 or more, and under 365 days");
        }
        return timeout;
    }
}
