package dev.weir.autoconfigure.metrics;

import dev.weir.autoconfigure.WeirAutoConfiguration;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;

/**
 * Gives each pool its meters. Boot calls the binder once the meter registry is ready; asking for the registry here
 * would create it before Boot can configure it.
 */
@AutoConfiguration(after = WeirAutoConfiguration.class)
@ConditionalOnClass(MeterBinder.class)
@ConditionalOnBean(ExecutorRegistry.class)
public final class WeirMetricsAutoConfiguration {

    @Bean
    MeterBinder weirMetrics(ExecutorRegistry pools) {
        return meters -> {
            pools.onPool(pool -> new PoolMeters(pool, meters).register());
            TaskTime.bind(pools, meters);
        };
    }
}
