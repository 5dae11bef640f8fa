package dev.weir.autoconfigure.routing;

import dev.weir.autoconfigure.properties.WeirSettings;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.annotation.ProxyAsyncConfiguration;
import org.springframework.scheduling.annotation.SchedulingConfiguration;
import org.springframework.web.servlet.config.annotation.AsyncSupportConfigurer;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** The beans of this package. */
@Configuration(proxyBeanMethods = false)
public final class RoutingConfiguration {

    @Bean
    DefaultPool weirDefaultPool(WeirSettings settings, ListableBeanFactory beans) {
        return new DefaultPool(settings.defaultPool(), beans);
    }

    @Bean
    @ConditionalOnBean(ProxyAsyncConfiguration.class)
    static AsyncAdviceInstaller weirAsyncAdviceInstaller(ConfigurableListableBeanFactory beans) {
        return new AsyncAdviceInstaller(new PoolAsyncInterceptor(beans));
    }

    @Bean
    @ConditionalOnBean(SchedulingConfiguration.class)
    DefaultSchedulerGuard weirDefaultSchedulerGuard(ConfigurableListableBeanFactory beans) {
        return new DefaultSchedulerGuard(beans);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(WebMvcConfigurer.class)
    static final class Mvc {

        /** Having no order, this comes after Boot's configurer and replaces its executor. */
        @Bean
        WebMvcConfigurer weirMvcAsyncConfigurer(DefaultPool defaultPool) {
            return new WebMvcConfigurer() {
                @Override
                public void configureAsyncSupport(AsyncSupportConfigurer async) {
                    defaultPool.find().ifPresent(async::setTaskExecutor);
                }
            };
        }
    }
}
