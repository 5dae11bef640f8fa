package dev.weir.autoconfigure.beans;

import dev.weir.ManagedExecutor;
import dev.weir.ManagedScheduledExecutor;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import org.springframework.aop.config.AopConfigUtils;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.aop.target.SingletonTargetSource;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;
import org.springframework.beans.factory.support.MergedBeanDefinitionPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;

/** Puts every singleton pool in the registry, whatever type its {@code @Bean} method declares. */
public final class PoolCollector implements MergedBeanDefinitionPostProcessor, SmartInitializingSingleton {

    private final ConfigurableListableBeanFactory beans;
    private final ExecutorRegistry registry;

    public PoolCollector(ConfigurableListableBeanFactory beans, ExecutorRegistry registry) {
        this.beans = beans;
        this.registry = registry;
    }

    /** Spring runs the processors of this type last, so the registry gets a pool with any proxy around it. */
    @Override
    public void postProcessMergedBeanDefinition(RootBeanDefinition definition, Class<?> type, String name) {}

    /**
     * Spring cannot subclass the pool that a builder returns. Where an aspect applies to one, it is given a JDK proxy of
     * the pool, which it advises by its interfaces.
     */
    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof ManagedExecutor && bean.getClass().getName().startsWith("dev.weir.internal.")) {
            Class<?> type =
                    bean instanceof ManagedScheduledExecutor ? ManagedScheduledExecutor.class : ManagedExecutor.class;
            if (isAdvised(type, name)) {
                return ProxyFactory.getProxy(type, new SingletonTargetSource(bean));
            }
        }
        return bean;
    }

    private boolean isAdvised(Class<?> type, String name) {
        return beans.getSingleton(AopConfigUtils.AUTO_PROXY_CREATOR_BEAN_NAME)
                        instanceof SmartInstantiationAwareBeanPostProcessor creator
                && creator.determineBeanType(type, name) != type;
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

    /** An application's test may replace a pool with a mock, which has nothing to monitor or drain. */
    private static boolean isMock(ManagedExecutor pool) {
        return pool.settings() == null;
    }
}
