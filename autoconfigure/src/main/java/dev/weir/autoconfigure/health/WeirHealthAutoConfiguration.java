package dev.weir.autoconfigure.health;

import dev.weir.autoconfigure.WeirAutoConfiguration;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import java.time.Instant;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;

/** Adds the health indicator {@code executors}. Boot 4 moved health to other packages, its condition included. */
@AutoConfiguration(after = WeirAutoConfiguration.class)
@Conditional(OnEnabledIndicator.class)
@ConditionalOnBean(ExecutorRegistry.class)
public final class WeirHealthAutoConfiguration {

    private static final String BEAN_NAME = "executorsHealthIndicator";

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
    static class Boot4 {

        @Bean(BEAN_NAME)
        @ConditionalOnMissingBean(name = BEAN_NAME)
        HealthIndicator executorsHealthIndicator(ExecutorRegistry pools) {
            return () -> {
                PoolHealth health = PoolHealth.of(pools.all(), Instant.now());
                return Health.status(health.status())
                        .withDetails(health.details())
                        .build();
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = Boot3HealthIndicator.INTERFACE)
    static class Boot3 {

        @Bean(BEAN_NAME)
        @ConditionalOnMissingBean(name = BEAN_NAME)
        Boot3HealthIndicator<?> executorsHealthIndicator(ExecutorRegistry pools) {
            return new Boot3HealthIndicator<>(() -> PoolHealth.of(pools.all(), Instant.now()));
        }
    }
}
