package dev.weir.autoconfigure.properties;

import dev.weir.PoolSettings;
import java.util.List;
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
        @Nullable BeanName threadFactory,
        @Nullable Boolean propagateContext,
        @Nullable BeanName decorators) {

    public String name() {
        return beanName.value();
    }

    /** Bean names, outermost first, or the one word {@code all} or {@code none}; null if the key is not set. */
    public @Nullable List<String> taskDecorators() {
        return decorators == null ? null : List.of(decorators.value().split(", "));
    }

    /** An error about the value of {@code task-decorators}, given what follows "but" in its sentence. */
    public InvalidConfigurationException refuseTaskDecorators(String problem) {
        return decorators == null
                ? beanName.refuse("it has no task-decorators key, and " + problem)
                : decorators.refuse(problem);
    }
}
