package dev.weir.autoconfigure.context;

import dev.weir.ContextPropagator;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** The beans of this package. They are outermost, so the application's own propagators can add to what they set. */
@Configuration(proxyBeanMethods = false)
public final class ContextConfiguration {

    private static final String MICROMETER = "io.micrometer.context.ContextSnapshotFactory";

    @Bean
    PoolContexts weirPoolContexts(ListableBeanFactory beans) {
        return new PoolContexts(beans);
    }

    @Bean
    @Order(Ordered.HIGHEST_PRECEDENCE)
    @ConditionalOnClass(name = "io.opentelemetry.context.Context")
    ContextPropagator weirOpenTelemetryPropagator() {
        return new OpenTelemetryPropagator();
    }

    @Bean
    @Order(Ordered.HIGHEST_PRECEDENCE + 1)
    @ConditionalOnClass(name = MICROMETER)
    ContextPropagator weirMicrometerPropagator() {
        return new MicrometerPropagator();
    }

    @Bean
    @Order(Ordered.HIGHEST_PRECEDENCE + 2)
    @ConditionalOnClass(name = {MICROMETER, "org.springframework.security.core.context.SecurityContextHolder"})
    ContextPropagator weirLoginPropagator() {
        return new LoginPropagator();
    }
}
