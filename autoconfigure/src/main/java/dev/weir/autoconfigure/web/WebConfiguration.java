package dev.weir.autoconfigure.web;

import dev.weir.autoconfigure.properties.PoolDefinition;
import dev.weir.autoconfigure.properties.WeirSettings;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/**
 * The beans of this package. No condition reads a pool's keys, because Spring AOT would settle it at build time. An application that
 * serves no requests, as in a test, ignores {@code requests}.
 */
@Configuration(proxyBeanMethods = false)
public final class WebConfiguration {

    private static final String MVC = "org.springframework.web.servlet.DispatcherServlet";

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static final class Servlet {

        @Bean
        UserFilter weirUserFilter(ExecutorRegistry registry) {
            return new UserFilter(registry);
        }

        @Bean
        @Lazy(false)
        @ConditionalOnMissingClass(MVC)
        InitializingBean weirRequestsNeedMvc(WeirSettings settings) {
            return () -> refuseRequests(settings, "this application does not have it");
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnClass(name = MVC)
    static final class Mvc {

        @Bean
        static HandlerAdapterPostProcessor weirHandlerAdapterPostProcessor(BeanFactory beans) {
            return new HandlerAdapterPostProcessor(beans);
        }

        @Bean
        @Lazy(false)
        RequestLimits weirRequestLimits(
                WeirSettings settings, ExecutorRegistry registry, ConfigurableApplicationContext context) {
            return new RequestLimits(settings, registry, context);
        }

        @Bean
        VerdictFilter weirVerdictFilter(WeirSettings settings) {
            return new VerdictFilter(settings.limitsRequests());
        }

        @Bean
        OverloadResolver weirOverloadResolver(ListableBeanFactory beans) {
            return new OverloadResolver(beans);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static final class Reactive {

        @Bean
        @Lazy(false)
        InitializingBean weirRequestsNeedMvc(WeirSettings settings) {
            return () -> refuseRequests(
                    settings, "on WebFlux a request that waited for a permit would block the event loop");
        }
    }

    private static void refuseRequests(WeirSettings settings, String reason) {
        for (PoolDefinition pool : settings.pools()) {
            if (!pool.requests().isEmpty()) {
                throw pool.refuse("requests", "requests needs Spring MVC, and " + reason);
            }
        }
    }
}
