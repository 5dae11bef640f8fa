package dev.weir.autoconfigure.beans;

import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Puts every singleton pool in the registry, whatever type its {@code @Bean} method declares. */
public final class PoolCollector implements BeanPostProcessor, SmartInitializingSingleton {

    private final ConfigurableListableBeanFactory beans;
    private final ExecutorRegistry registry;

    public PoolCollector(ConfigurableListableBeanFactory beans, ExecutorRegistry registry) {
        this.beans = beans;
        this.registry = registry;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof ManagedExecutor pool
                && !(bean instanceof ScopedObject)
                && beans.containsBean(name)
                && beans.isSingleton(name)) {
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
}
