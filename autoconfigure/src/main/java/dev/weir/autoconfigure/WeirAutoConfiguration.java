package dev.weir.autoconfigure;

import dev.weir.autoconfigure.beans.PoolCollector;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskSchedulingAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;

/** Builds the configured pools. It comes after Boot's own executor and scheduler, which would back off for a pool. */
@AutoConfiguration(after = {TaskExecutionAutoConfiguration.class, TaskSchedulingAutoConfiguration.class})
public final class WeirAutoConfiguration {

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static ExecutorRegistry weirExecutorRegistry() {
        return new ExecutorRegistry();
    }

    @Bean
    static PoolCollector weirPoolCollector(ConfigurableListableBeanFactory beans, ExecutorRegistry registry) {
        return new PoolCollector(beans, registry);
    }
}
