package dev.weir.autoconfigure.routing;

import org.aopalliance.aop.Advice;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.scheduling.annotation.AsyncAnnotationAdvisor;
import org.springframework.scheduling.annotation.ProxyAsyncConfiguration;

/**
 * Swaps the advice in each proxy that {@code @EnableAsync} has made; Spring's pointcut and its place in the chain stay.
 * Having no order, this processor runs after Spring's. An advisor that the application has subclassed is left alone.
 */
final class AsyncAdviceInstaller implements BeanPostProcessor {

    private final Advice advice;

    /** Not a condition on the bean, which would miss the annotation on a later auto-configuration. */
    private final boolean enabled;

    AsyncAdviceInstaller(ConfigurableListableBeanFactory beans) {
        this.advice = new PoolAsyncInterceptor(beans);
        this.enabled = beans.getBeanNamesForType(ProxyAsyncConfiguration.class, false, false).length > 0;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (enabled && bean instanceof Advised proxy && !proxy.isFrozen()) {
            for (Advisor advisor : proxy.getAdvisors()) {
                if (advisor.getClass() == AsyncAnnotationAdvisor.class) {
                    var async = (AsyncAnnotationAdvisor) advisor;
                    proxy.replaceAdvisor(async, new DefaultPointcutAdvisor(async.getPointcut(), advice));
                }
            }
        }
        return bean;
    }
}
