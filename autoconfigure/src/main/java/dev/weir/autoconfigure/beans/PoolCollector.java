package dev.weir.autoconfigure.beans;

import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.MergedBeanDefinitionPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;

/** Puts every singleton pool in the registry, whatever type its {@code @Bean} method declares. */
public final class PoolCollector implements MergedBeanDefinitionPostProcessor, SmartInitializingSingleton {

    /** By then a pool has been drained, or start-up has failed and its workers must not keep the JVM alive. */
    static final String DESTROY_METHOD = "shutdownNow";

    private final ConfigurableListableBeanFactory beans;
    private final ExecutorRegistry registry;

    public PoolCollector(ConfigurableListableBeanFactory beans, ExecutorRegistry registry) {
        this.beans = beans;
        this.registry = registry;
    }

    /** From JDK 19 Spring would call {@code close}, which waits for a stuck task for ever. */
    @Override
    public void postProcessMergedBeanDefinition(RootBeanDefinition definition, Class<?> type, String name) {
        String method = definition.getDestroyMethodName();
        if (ManagedExecutor.class.isAssignableFrom(type)
                && definition.isSingleton()
                && (method == null || method.equals(RootBeanDefinition.INFER_METHOD) || method.equals("close"))) {
            definition.setDestroyMethodName(DESTROY_METHOD);
        }
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof ManagedExecutor pool
                && !(bean instanceof ScopedObject)
                && beans.containsBean(name)
                && beans.isSingleton(name)
                && !isMock(pool)) {
            registry.register(pool);
        }
        return bean;
    }

    /** Catches lazy pools, which would have no metrics until first used, and pools made before this processor was. */
    @Override
    public void afterSingletonsInstantiated() {
        beans.getBeansOfType(ManagedExecutor.class, false, false)
                .forEach((name, pool) -> postProcessAfterInitialization(pool, name));
    }

    /** An application's test may put a mock in a pool's place, and there is nothing in that to watch or drain. */
    private static boolean isMock(ManagedExecutor pool) {
        return pool.settings() == null;
    }
}
