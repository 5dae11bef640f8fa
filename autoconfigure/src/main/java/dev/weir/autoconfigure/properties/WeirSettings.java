package dev.weir.autoconfigure.properties;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.ConfigurableEnvironment;

/** Everything under {@code weir}, checked. */
public record WeirSettings(
        List<PoolDefinition> pools, @Nullable BeanName defaultPool, Duration shutdownTimeout, boolean showDetails) {

    /**
     * Reads the environment as it is now.
     *
     * @throws InvalidConfigurationException with every problem found
     */
    public static WeirSettings from(ConfigurableEnvironment environment) {
        return new SettingsReader(environment).read();
    }

    /** The pool with this name, however it is spelt. */
    public Optional<PoolDefinition> pool(String name) {
        String folded = Spelling.fold(name);
        return pools.stream()
                .filter(pool -> Spelling.fold(pool.name()).equals(folded))
                .findFirst();
    }
}
