package dev.weir.autoconfigure.lifecycle;

import dev.weir.autoconfigure.properties.WeirSettings;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The beans of this package. */
@Configuration(proxyBeanMethods = false)
public final class LifecycleConfiguration {

    @Bean
    static PoolShutdown weirPoolShutdown() {
        return new PoolShutdown();
    }

    @Bean
    PoolLifecycle weirPoolLifecycle(
            PoolShutdown shutdown,
            ExecutorRegistry registry,
            WeirSettings settings,
            ConfigurableApplicationContext context) {
        return new PoolLifecycle(shutdown, registry, settings.properties().shutdownTimeout(), context);
    }
}
