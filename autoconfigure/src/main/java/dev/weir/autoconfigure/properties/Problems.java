package dev.weir.autoconfigure.properties;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers what is wrong, so that one failed start shows it all. A default that spoils many pools is shown once. */
final class Problems {

    private final Map<String, String> byProperty = new LinkedHashMap<>();

    void add(Property property, @Nullable String problem) {
        byProperty.putIfAbsent(property.name() + property, property.describe(String.valueOf(problem)));
    }

    void throwIfAny() {
        if (!byProperty.isEmpty()) {
            throw new InvalidConfigurationException(byProperty.values());
        }
    }
}
