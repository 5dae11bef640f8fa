package dev.weir.autoconfigure.notifications;

import dev.weir.autoconfigure.properties.NotificationKeys;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.PropertySource;

/**
 * Knows which properties give away a channel's URL, secret or headers. Their own keys are not the only ones: the value also
 * stands in the variable that a placeholder names, and may stand in the command line.
 */
final class Credentials {

    /** A shorter value, such as a port, is no credential, and would hide every property that happens to contain it. */
    private static final int MIN_LENGTH = 8;

    private final ConfigurableEnvironment environment;

    /** Only grows, since a channel keeps its credentials through a refresh. */
    private final Set<String> values = ConcurrentHashMap.newKeySet();

    Credentials(ConfigurableEnvironment environment) {
        this.environment = environment;
        collect();
    }

    /** Includes those of disabled channels, and those that another source overrides. */
    void collect() {
        for (ChannelProperty property : ChannelProperty.in(environment)) {
            if (ChannelKey.mayHoldCredential(property)) {
                add(property.text());
                property.value(environment).ifPresent(this::add);
                property.placeholders().forEach(this::addEveryValueOf);
            }
        }
    }

    boolean areIn(String key, @Nullable Object value) {
        return isCredential(key) || (value != null && values.stream().anyMatch(value.toString()::contains));
    }

    private void addEveryValueOf(String name) {
        environment.getPropertySources().stream()
                .map(source -> source.getProperty(name))
                .filter(Objects::nonNull)
                .map(Object::toString)
                .forEach(value -> {
                    add(value);
                    add(resolve(value));
                });
    }

    /** The value may be a placeholder in its turn. */
    private String resolve(String value) {
        try {
            return environment.resolvePlaceholders(value);
        } catch (IllegalArgumentException circular) {
            return value;
        }
    }

    private void add(String value) {
        if (value.strip().length() >= MIN_LENGTH) {
            values.add(value.strip());
        }
    }

    /** The actuator may ask for a key in any spelling, and does not always name its source. */
    private static boolean isCredential(String key) {
        return NotificationKeys.includes(key)
                && ChannelKey.mayHoldCredential(
                        new ChannelProperty(key, new PropertySource.StubPropertySource("actuator")));
    }
}
