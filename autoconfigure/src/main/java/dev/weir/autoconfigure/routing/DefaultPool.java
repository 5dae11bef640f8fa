package dev.weir.autoconfigure.routing;

import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.properties.Property;
import dev.weir.autoconfigure.task.PoolTaskExecutor;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;

/** The pool that {@code weir.default-pool} names. */
final class DefaultPool implements SmartInitializingSingleton {

    private final @Nullable Property name;
    private final ListableBeanFactory beans;

    DefaultPool(@Nullable Property name, ListableBeanFactory beans) {
        this.name = name;
        this.beans = beans;
    }

    Optional<PoolTaskExecutor> find() {
        return Optional.ofNullable(name).map(pool -> PoolTaskExecutor.of(pool.resolve(beans, ManagedExecutor.class)));
    }

    /** A wrong name stops start-up, not the first call. */
    @Override
    public void afterSingletonsInstantiated() {
        if (name != null) {
            name.resolve(beans, ManagedExecutor.class);
        }
    }
}
