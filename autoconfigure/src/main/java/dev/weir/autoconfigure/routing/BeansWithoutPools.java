package dev.weir.autoconfigure.routing;

import dev.weir.ManagedExecutor;
import java.util.Arrays;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.NamedBeanHolder;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.core.task.TaskExecutor;

/**
 * The application's beans as Spring's search for a default executor or scheduler should see them. Configured pools are
 * fallback beans, which lose to any other; this view hides them where there is no other to lose to.
 */
@SuppressWarnings("serial")
final class BeansWithoutPools extends DefaultListableBeanFactory {

    private final ConfigurableListableBeanFactory beans;

    BeansWithoutPools(ConfigurableListableBeanFactory beans) {
        super(beans);
        this.beans = beans;
        addEmbeddedValueResolver(beans::resolveEmbeddedValue);
    }

    @Override
    public <T> T getBean(Class<T> type) {
        return resolveNamedBean(type).getBeanInstance();
    }

    @Override
    public <T> NamedBeanHolder<T> resolveNamedBean(Class<T> type) {
        if (hasOnlyPools(type)) {
            throw new NoSuchBeanDefinitionException(type);
        }
        return beans.resolveNamedBean(type);
    }

    @Override
    public void registerDependentBean(String name, String dependent) {
        beans.registerDependentBean(name, dependent);
    }

    private boolean hasOnlyPools(Class<?> type) {
        String[] names = BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type);
        return names.length > 0 && Arrays.stream(names).allMatch(this::isConfiguredPool);
    }

    /** By interfaces, since the bean may be a JDK proxy. */
    private boolean isConfiguredPool(String name) {
        return beans.isTypeMatch(name, ManagedExecutor.class)
                && beans.isTypeMatch(name, TaskExecutor.class)
                && (!beans.containsBeanDefinition(name)
                        || beans.getBeanDefinition(name).isFallback());
    }
}
