package dev.weir.autoconfigure.properties;

import dev.weir.PoolType;
import dev.weir.autoconfigure.properties.Binding.Value;
import java.util.List;
import java.util.Set;
import org.springframework.core.env.ConfigurableEnvironment;

/**
 * As much of a pool as must be known to define its bean. Its other keys may still come from a later property source.
 *
 * @param spellings the other ways in which its name is, or would usually be, written
 */
public record PoolDeclaration(BeanName beanName, Set<String> spellings, boolean scheduled) {

    /** The pools that the environment names now. Mistakes are left for {@link WeirSettings} to report. */
    public static List<PoolDeclaration> allIn(ConfigurableEnvironment environment) {
        var binding = new Binding(environment);
        return binding.poolNames().stream()
                .map(pool -> {
                    BeanName name = pool.chosen();
                    Value type = binding.withDefaults(name.value()).get("type");
                    return new PoolDeclaration(
                            name, pool.otherSpellings(), type != null && type.parsed() == PoolType.SCHEDULED);
                })
                .toList();
    }

    public String name() {
        return beanName.value();
    }
}
