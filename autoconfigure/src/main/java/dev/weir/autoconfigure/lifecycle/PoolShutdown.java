package dev.weir.autoconfigure.lifecycle;

import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanFactoryAware;
import org.springframework.beans.factory.BeanNameAware;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.DestructionAwareBeanPostProcessor;
import org.springframework.beans.factory.config.InstantiationAwareBeanPostProcessor;
import org.springframework.beans.factory.support.MergedBeanDefinitionPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.PriorityOrdered;

/**
 * Keeps the pools open while Spring destroys the other beans, and ends them last.
 *
 * <p>Spring destroys a bean before its dependencies. Waiting for the pools before each singleton is destroyed therefore
 * lets the work that one submits finish while its dependencies exist, whichever way it reached the pool.
 *
 * <p>Spring creates this before every ordinary bean, so it must ask for none.
 */
final class PoolShutdown
        implements MergedBeanDefinitionPostProcessor,
                InstantiationAwareBeanPostProcessor,
                DestructionAwareBeanPostProcessor,
                PriorityOrdered,
                BeanNameAware,
                BeanFactoryAware,
                DisposableBean {

    private static final Set<String> SHUTDOWN_METHODS =
            Set.of(RootBeanDefinition.INFER_METHOD, "close", "shutdown", "shutdownNow");

    /** Beans of other scopes end on other threads, and a session would have to store their destruction callback. */
    private final Set<Object> singletons =
            Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

    private final List<ManagedExecutor> poolBeans = new CopyOnWriteArrayList<>();

    /** The names of the executors that were made from a pool, and so may pass {@code shutdown} on to it. */
    private final Set<String> wrapperNames = ConcurrentHashMap.newKeySet();

    private final List<ExecutorService> wrappers = new CopyOnWriteArrayList<>();

    @SuppressWarnings("NullAway.Init")
    private String ownName;

    @SuppressWarnings("NullAway.Init")
    private ConfigurableListableBeanFactory beans;

    /** Null until the context closes, and so when start-up fails: a task may then be waiting for start-up to finish. */
    private volatile @Nullable Drain drain;

    void begin(Drain drain) {
        this.drain = drain;
        drain.awaitQuiet();
    }

    @Override
    public void setBeanName(String name) {
        this.ownName = name;
    }

    /** Spring destroys in reverse order of creation. The few beans that are older go first as dependents. */
    @Override
    public void setBeanFactory(BeanFactory beanFactory) {
        this.beans = (ConfigurableListableBeanFactory) beanFactory;
        for (String older : beans.getSingletonNames()) {
            beans.registerDependentBean(ownName, older);
        }
    }

    /** Ahead of the processor that calls {@code @PreDestroy} methods. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    /** Spring would end a pool as soon as the beans that inject it are gone, though others reach it by name. */
    @Override
    public void postProcessMergedBeanDefinition(RootBeanDefinition definition, Class<?> type, String name) {
        String method = definition.getDestroyMethodName();
        if (ManagedExecutor.class.isAssignableFrom(type)
                && isSingleton(name)
                && (method == null || SHUTDOWN_METHODS.contains(method))) {
            definition.setDestroyMethodName("");
        } else if (ExecutorService.class.isAssignableFrom(type)
                && isSingleton(name)
                && (RootBeanDefinition.INFER_METHOD.equals(method) || "shutdown".equals(method))
                && dependsOnAPool(name)) {
            definition.setDestroyMethodName("");
            wrapperNames.add(name);
        }
    }

    @Override
    public boolean postProcessAfterInstantiation(Object bean, String name) {
        if (isSingleton(name)) {
            singletons.add(bean);
            if (bean instanceof ManagedExecutor pool) {
                poolBeans.add(pool);
            } else if (wrapperNames.contains(name)) {
                wrappers.add((ExecutorService) bean);
            }
        }
        return true;
    }

    @Override
    public boolean requiresDestruction(Object bean) {
        return singletons.contains(bean);
    }

    @Override
    public void postProcessBeforeDestruction(Object bean, String name) {
        singletons.remove(bean);
        Drain closing = drain;
        if (closing != null) {
            closing.awaitQuiet();
        }
    }

    @Override
    public void destroy() {
        Drain closing = drain;
        if (closing != null) {
            closing.finish();
        }
        // After a failed start, no worker may keep the JVM alive. Either list can have a pool that the other lacks.
        poolBeans.forEach(ManagedExecutor::shutdownNow);
        for (String name : beans.getBeanNamesForType(ExecutorRegistry.class, false, false)) {
            if (beans.getSingleton(name) instanceof ExecutorRegistry registry) {
                registry.onPool(ManagedExecutor::shutdownNow);
            }
        }
        wrappers.forEach(ExecutorService::shutdown); // One may have threads of its own.
    }

    private boolean dependsOnAPool(String name) {
        return Arrays.stream(beans.getDependenciesForBean(name))
                .anyMatch(
                        other -> wrapperNames.contains(other) || beans.getSingleton(other) instanceof ManagedExecutor);
    }

    private boolean isSingleton(String name) {
        return beans.containsBeanDefinition(name)
                && beans.getMergedBeanDefinition(name).isSingleton();
    }
}
