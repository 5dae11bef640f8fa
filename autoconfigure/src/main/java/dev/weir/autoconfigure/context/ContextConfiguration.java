package dev.weir.autoconfigure.context;

import dev.weir.autoconfigure.properties.WeirSettings;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** The beans of this package. */
@Configuration(proxyBeanMethods = false)
public final class ContextConfiguration {

    @Bean
    PoolContexts weirPoolContexts(
            ConfigurableListableBeanFactory beans, WeirSettings settings, Environment environment) {
        return new PoolContexts(beans, settings, environment);
    }

    /** For pools that the application builds in code. */
    @Bean
    CompositeContext weirThreadContext(PoolContexts contexts) {
        return contexts.defaultContext();
    }
}
