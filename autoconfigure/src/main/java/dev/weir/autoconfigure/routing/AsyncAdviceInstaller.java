package dev.weir.autoconfigure.routing;

import org.aopalliance.aop.Advice;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.scheduling.annotation.AsyncAnnotationAdvisor;

/**
 * Swaps the advice in each proxy that {@code @EnableAsync} has made; Spring's pointcut and its place in the chain stay.
 * Having no order, this processor runs after Spring's. An advisor that the application has subclassed is left alone.
 */
final class AsyncAdviceInstaller implements BeanPostProcessor {

    private final Advice advice;

    AsyncAdviceInstaller(Advice advice) {
        this.advice = advice;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof Advised proxy && !proxy.isFrozen()) {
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
