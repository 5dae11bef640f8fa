package dev.weir.autoconfigure.endpoint;

import dev.weir.autoconfigure.WeirAutoConfiguration;
import dev.weir.autoconfigure.otherpools.OtherPools;
import dev.weir.autoconfigure.properties.PoolDefinition;
import dev.weir.autoconfigure.properties.WeirSettings;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.endpoint.EndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvokerAdvisor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/** Adds the {@code executors} endpoint to a web application that exposes it. */
@AutoConfiguration(after = WeirAutoConfiguration.class)
@ConditionalOnWebApplication
@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
@ConditionalOnBean(ExecutorRegistry.class)
public final class ExecutorsEndpointAutoConfiguration {

    @Bean
    @ConditionalOnAvailableEndpoint
    ExecutorsEndpoint executorsEndpoint(
            ExecutorRegistry registry, WeirSettings settings, ConfigurableApplicationContext context) {
        Set<String> configured =
                settings.pools().stream().map(PoolDefinition::name).collect(Collectors.toSet());
        var targets = new Targets(
                registry,
                configured,
                new OtherPools(context, registry.changeLog()),
                new Privacy(
                        settings.properties().endpoint().showDetails(),
                        settings.properties().endpoint().mdcKeys()));
        return new ExecutorsEndpoint(targets, Instant.ofEpochMilli(context.getStartupDate()));
    }

    @Bean
    @ConditionalOnAvailableEndpoint(ExecutorsEndpoint.class)
    OperationInvokerAdvisor executorsWriteRequestAdvisor() {
        return new WriteRequestAdvisor();
    }

    @Bean
    @ConditionalOnAvailableEndpoint(ExecutorsEndpoint.class)
    WriteAccess executorsWriteAccess(EndpointAccessResolver resolver, Environment environment) {
        return new WriteAccess(resolver, environment);
    }
}
