package dev.weir.autoconfigure.routing;

import dev.weir.autoconfigure.properties.WeirSettings;
import dev.weir.autoconfigure.task.MvcTask;
import dev.weir.autoconfigure.task.SchedulerLifecycle;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.servlet.config.annotation.AsyncSupportConfigurer;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** The beans of this package. */
@Configuration(proxyBeanMethods = false)
public final class RoutingConfiguration {

    @Bean
    DefaultPool weirDefaultPool(WeirSettings settings, ListableBeanFactory beans) {
        return new DefaultPool(settings.defaultPool(), beans);
    }

    /** Having no order, this comes after the processors that configure Spring's resolver. */
    @Bean
    static BeanFactoryPostProcessor weirPoolCandidateResolverInstaller() {
        return beans -> {
            if (beans instanceof DefaultListableBeanFactory factory) {
                factory.setAutowireCandidateResolver(new PoolCandidateResolver(factory.getAutowireCandidateResolver()));
            }
        };
    }

    @Bean
    static AsyncAdviceInstaller weirAsyncAdviceInstaller(ConfigurableListableBeanFactory beans) {
        return new AsyncAdviceInstaller(beans);
    }

    @Bean
    static SchedulerLifecycle weirSchedulerLifecycle() {
        return new SchedulerLifecycle();
    }

    @Bean
    ScheduledMethodRouting weirScheduledMethodRouting(
            ConfigurableListableBeanFactory beans, SchedulerLifecycle lifecycle) {
        return new ScheduledMethodRouting(beans, lifecycle);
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
                    async.registerCallableInterceptors(MvcTask.INTERCEPTOR);
                }
            };
        }
    }
}
