package dev.weir.autoconfigure.metrics;

import dev.weir.autoconfigure.WeirAutoConfiguration;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvokerAdvisor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * Gives each pool its meters. Boot calls the binder once the meter registry is ready; asking for the registry here
 * would create it before Boot can configure it.
 */
@AutoConfiguration(after = WeirAutoConfiguration.class)
@ConditionalOnClass(MeterBinder.class)
@ConditionalOnBean(ExecutorRegistry.class)
public final class WeirMetricsAutoConfiguration {

    @Bean
    ScrapeSnapshots weirSnapshots() {
        return new ScrapeSnapshots();
    }

    @Bean
    MeterBinder weirMetrics(ExecutorRegistry pools, ScrapeSnapshots snapshots) {
        return meters -> {
            pools.onPool(pool -> new PoolMeters(pool, snapshots, meters).register());
            for (TaskTime time : TaskTime.values()) {
                time.bind(pools, snapshots, meters);
            }
        };
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(OperationInvokerAdvisor.class)
    @ConditionalOnBean(ExecutorRegistry.class)
    static class Scrapes {

        @Bean
        OperationInvokerAdvisor weirScrapeAdvisor(ScrapeSnapshots snapshots) {
            EndpointId prometheus = EndpointId.of("prometheus");
            return (endpoint, type, parameters, invoker) -> endpoint.equals(prometheus)
                    ? context -> snapshots.shareDuring(() -> invoker.invoke(context))
                    : invoker;
        }
    }
}
