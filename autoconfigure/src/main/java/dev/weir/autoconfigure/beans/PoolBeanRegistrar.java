package dev.weir.autoconfigure.beans;

import dev.weir.ManagedExecutor;
import dev.weir.PoolBuilder;
import dev.weir.PoolType;
import dev.weir.RejectionHandler;
import dev.weir.TaskListener;
import dev.weir.autoconfigure.context.PoolContexts;
import dev.weir.autoconfigure.properties.PoolDefinition;
import dev.weir.autoconfigure.properties.WeirSettings;
import dev.weir.autoconfigure.task.PoolTaskExecutor;
import dev.weir.autoconfigure.task.PoolTaskScheduler;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationContextAware;
import org.springframework.context.aot.AbstractAotProcessor;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.util.function.SingletonSupplier;

/**
 * Defines a bean for each configured pool. It runs once all conditions have been evaluated, so no auto-configuration
 * backs off for a pool.
 */
public final class PoolBeanRegistrar implements BeanDefinitionRegistryPostProcessor, ApplicationContextAware {

    @SuppressWarnings("NullAway.Init") // Injecting by type this early would start other people's factory beans.
    private ApplicationContext context;

    private final Supplier<WeirSettings> settings =
            SingletonSupplier.of(() -> WeirSettings.from((ConfigurableEnvironment) context.getEnvironment()));

    /** The configuration that the pools were defined from. */
    public WeirSettings settings() {
        return settings.get();
    }

    @Override
    public void setApplicationContext(ApplicationContext context) {
        this.context = context;
    }

    @Override
    public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
        if (Boolean.getBoolean(AbstractAotProcessor.AOT_PROCESSING)) {
            return; // This runs again at start-up, so the pools follow that machine's configuration, not the build's.
        }
        for (PoolDefinition pool : settings().pools()) {
            if (registry.containsBeanDefinition(pool.name()) || context.containsLocalBean(pool.name())) {
                throw pool.beanName().refuse("the application has another bean of that name; rename or remove one");
            }
            registry.registerBeanDefinition(pool.name(), define(pool));
            pool.spellings().stream()
                    .filter(spelling -> !context.containsBean(spelling))
                    .forEach(spelling -> registry.registerAlias(pool.name(), spelling));
        }
    }

    private BeanDefinition define(PoolDefinition pool) {
        boolean scheduled = pool.settings().type() == PoolType.SCHEDULED;
        var definition = new RootBeanDefinition(scheduled ? PoolTaskScheduler.class : PoolTaskExecutor.class);
        definition.setInstanceSupplier(() -> PoolTaskExecutor.of(build(pool, context)));
        definition.setResourceDescription("weir.pools." + pool.name());
        // An injection point with no qualifier keeps the executor that it had.
        definition.setFallback(true);
        definition.setLazyInit(false);
        return definition;
    }

    private static ManagedExecutor build(PoolDefinition pool, ListableBeanFactory beans) {
        PoolBuilder builder = ManagedExecutor.builder(pool.name()).settings(pool.settings());
        beans.getBeanProvider(TaskListener.class).orderedStream().forEach(builder::listener);
        beans.getBean(PoolContexts.class).applyTo(builder, pool);
        if (pool.rejectionHandler() != null) {
            builder.rejectionHandler(pool.rejectionHandler().resolve(beans, RejectionHandler.class));
        }
        if (pool.threadFactory() != null) {
            builder.threadFactory(pool.threadFactory().resolve(beans, ThreadFactory.class));
        }
        return builder.build();
    }
}
