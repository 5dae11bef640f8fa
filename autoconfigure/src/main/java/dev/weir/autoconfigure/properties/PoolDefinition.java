package dev.weir.autoconfigure.properties;

import dev.weir.PoolSettings;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One pool as the configuration describes it, with the defaults applied.
 *
 * @param spellings the other ways in which its name is, or would usually be, written
 */
public record PoolDefinition(
        BeanName beanName,
        Set<String> spellings,
        PoolSettings settings,
        @Nullable BeanName rejectionHandler,
        @Nullable BeanName threadFactory) {

    public String name() {
        return beanName.value();
    }
}
