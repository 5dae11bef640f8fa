package dev.weir.autoconfigure;

import dev.weir.autoconfigure.beans.PendingPools;
import dev.weir.autoconfigure.beans.PoolBeanRegistrar;
import dev.weir.autoconfigure.beans.PoolCollector;
import dev.weir.autoconfigure.beans.RoleReservations;
import dev.weir.autoconfigure.context.ContextConfiguration;
import dev.weir.autoconfigure.lifecycle.LifecycleConfiguration;
import dev.weir.autoconfigure.limited.LimitedPostProcessor;
import dev.weir.autoconfigure.properties.WeirProperties;
import dev.weir.autoconfigure.properties.WeirSettings;
import dev.weir.autoconfigure.registry.ConfigurationRefresher;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import dev.weir.autoconfigure.routing.RoutingConfiguration;
import dev.weir.autoconfigure.web.WebConfiguration;
import java.util.List;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskSchedulingAutoConfiguration;
import org.springframework.cloud.context.environment.EnvironmentChangeEvent;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;

/** Builds the configured pools, lists them with the application's own, and drains them all at shutdown. */
@AutoConfiguration(before = {TaskExecutionAutoConfiguration.class, TaskSchedulingAutoConfiguration.class})
@Conditional(OnWeirEnabled.class)
@Import({
    RoleReservations.class,
    ContextConfiguration.class,
    LifecycleConfiguration.class,
    RoutingConfiguration.class,
    WebConfiguration.class
})
public final class WeirAutoConfiguration {

    @Bean
    static PoolBeanRegistrar weirPoolBeanRegistrar() {
        return new PoolBeanRegistrar();
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static PendingPools weirPendingPools(ConfigurableListableBeanFactory beans) {
        return new PendingPools(beans);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ExecutorRegistry weirExecutorRegistry(PendingPools pending) {
        return new ExecutorRegistry(pending::create);
    }

    @Bean
    static PoolCollector weirPoolCollector(ConfigurableListableBeanFactory beans, ExecutorRegistry registry) {
        return new PoolCollector(beans, registry);
    }

    @Bean
    static LimitedPostProcessor weirLimitedPostProcessor(
            ConfigurableListableBeanFactory beans, Environment environment) {
        return new LimitedPostProcessor(beans, environment);
    }

    @Bean
    WeirSettings weirSettings(PoolBeanRegistrar registrar) {
        return registrar.readSettings();
    }

    @Bean
    @Lazy(false)
    InitializingBean weirReportedMdcKeys(ExecutorRegistry registry, WeirSettings settings) {
        List<String> keys = settings.properties().endpoint().mdcKeys();
        return () -> registry.onPool(pool -> {
            if (!keys.isEmpty()) {
                pool.reportMdcKeys(keys);
            }
        });
    }

    /** For the {@code configprops} endpoint. It is bound already, and a record gives Boot nothing to set again. */
    @Bean
    WeirProperties weirProperties(WeirSettings settings) {
        return settings.properties();
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(EnvironmentChangeEvent.class)
    static final class Refresh {

        @Bean
        ConfigurationRefresher weirConfigurationRefresher(
                ExecutorRegistry registry, ConfigurableEnvironment environment, WeirSettings settings) {
            return new ConfigurationRefresher(registry, environment, settings);
        }
    }
}
