package dev.weir.autoconfigure.properties;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Gathers what is wrong, so that one failed start shows it all. A default that spoils many pools is shown once. */
final class Problems {

    private final Map<String, String> byProperty = new LinkedHashMap<>();

    void add(Property property, String problem) {
        byProperty.putIfAbsent(
                property.name() + property.origin(), InvalidConfigurationException.describe(problem, property));
    }

    /** The step's result, or nothing if it refuses the property. */
    <T> Optional<T> attempt(Property property, Supplier<T> step) {
        try {
            return Optional.of(step.get());
        } catch (IllegalArgumentException e) {
            add(property, String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    void throwIfAny() {
        if (!byProperty.isEmpty()) {
            throw new InvalidConfigurationException(byProperty.values());
        }
    }
}
