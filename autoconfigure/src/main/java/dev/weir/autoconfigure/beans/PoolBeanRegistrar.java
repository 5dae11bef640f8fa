package dev.weir.autoconfigure.beans;

import dev.weir.ManagedExecutor;
import dev.weir.ManagedScheduledExecutor;
import dev.weir.PoolBuilder;
import dev.weir.RejectionHandler;
import dev.weir.TaskListener;
import dev.weir.autoconfigure.context.PoolContexts;
import dev.weir.autoconfigure.properties.Binding;
import dev.weir.autoconfigure.properties.PoolDefinition;
import dev.weir.autoconfigure.properties.PoolName;
import dev.weir.autoconfigure.properties.Property;
import dev.weir.autoconfigure.properties.WeirSettings;
import dev.weir.autoconfigure.task.ClientErrors;
import dev.weir.autoconfigure.task.PoolTaskExecutor;
import dev.weir.autoconfigure.task.PoolTaskScheduler;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationContextAware;
import org.springframework.context.aot.AbstractAotProcessor;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.scheduling.TaskScheduler;

/**
 * Defines a bean for each configured pool. It runs once all conditions have been evaluated, so no auto-configuration
 * backs off for a pool, except through {@link RoleReservations}. A pool's settings are read only when it is built, after
 * other post-processors have added their property sources.
 */
public final class PoolBeanRegistrar implements BeanDefinitionRegistryPostProcessor, ApplicationContextAware {

    private static final Logger log = LoggerFactory.getLogger(PoolBeanRegistrar.class);

    @SuppressWarnings("NullAway.Init") // Injecting by type this early would start other people's factory beans.
    private ApplicationContext context;

    private List<PoolName> declared = List.of();

    /** The configuration as it is now, checked against the beans that were defined. */
    public WeirSettings readSettings() {
        return WeirSettings.forBeans(declared, environment());
    }

    @Override
    public void setApplicationContext(ApplicationContext context) {
        this.context = context;
    }

    @Override
    public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
        RoleReservations.release(registry);
        var binding = new Binding(environment());
        List<PoolName> withRoles = RoleReservations.poolsWithRoles(binding);
        if (Boolean.getBoolean(AbstractAotProcessor.AOT_PROCESSING)) {
            AotRoles.remember(withRoles, registry);
            return; // This runs again at start-up, so the pools follow that machine's configuration, not the build's.
        }
        AotRoles.check(withRoles, registry, context);
        declared = binding.pools();
        for (PoolName pool : declared) {
            boolean scheduled = binding.isScheduled(pool);
            if (registry.containsBeanDefinition(pool.value()) || context.containsLocalBean(pool.value())) {
                yieldToBean(pool, scheduled, registry);
            } else {
                registry.registerBeanDefinition(pool.value(), define(pool, scheduled));
            }
            pool.spellings().stream()
                    .filter(spelling -> !context.containsBean(spelling))
                    .forEach(spelling -> registry.registerAlias(pool.value(), spelling));
        }
        RoleReservations.aliasExecutor(declared, registry);
    }

    /** Where overriding is allowed, an executor of the application's replaces the pool, as in a test. */
    private void yieldToBean(PoolName pool, boolean scheduled, BeanDefinitionRegistry registry) {
        if (pool.value().equals(RoleReservations.SCHEDULER) && !scheduled) {
            throw pool.refuse("that is the name of Spring's scheduler; give the pool type: scheduled, or rename it");
        }
        Class<?> type = context.getType(pool.value(), false);
        if (type == null || !(Executor.class.isAssignableFrom(type) || TaskScheduler.class.isAssignableFrom(type))) {
            throw pool.refuse("the application has another bean of that name; rename or remove one");
        }
        if (!registry.isBeanDefinitionOverridable(pool.value())) {
            throw pool.refuse("the application has another bean of that name; rename or remove one, or"
                    + " let the bean replace the pool with spring.main.allow-bean-definition-overriding=true");
        }
        log.info(
                "Pool '{}' is not built: the application's {} bean of that name replaces it",
                pool.value(),
                type.getName());
    }

    private BeanDefinition define(PoolName pool, boolean scheduled) {
        var definition = new RootBeanDefinition(scheduled ? PoolTaskScheduler.class : PoolTaskExecutor.class);
        definition.setInstanceSupplier(() -> PoolTaskExecutor.of(build(pool, scheduled)));
        definition.setResourceDescription("weir.pools." + pool.value());
        // An injection point with no qualifier keeps the executor that it had.
        definition.setFallback(!RoleReservations.hasRole(pool, scheduled));
        definition.setLazyInit(false);
        return definition;
    }

    private ManagedExecutor build(PoolName name, boolean scheduled) {
        PoolDefinition pool =
                context.getBean(WeirSettings.class).pool(name.value()).orElseThrow();
        PoolBuilder builder = ManagedExecutor.builder(pool.name());
        pool.applyTo(builder);
        pool.expectedExceptions(context.getClassLoader()).forEach(builder::expectedExceptions);
        if (!scheduled) { // Nobody answers a request from a timer's future.
            builder.expectedInFutures(ClientErrors::is4xx);
        }
        context.getBeanProvider(TaskListener.class).orderedStream().forEach(builder::listener);
        context.getBean(PoolContexts.class).applyTo(builder, pool);
        Property handler = pool.bean("rejection-handler");
        if (handler != null) {
            builder.rejectionHandler(handler.resolve(context, RejectionHandler.class));
        }
        Property factory = pool.bean("thread-factory");
        if (factory != null) {
            builder.threadFactory(factory.resolve(context, ThreadFactory.class));
        }
        context.getBeanProvider(PoolCustomizer.class)
                .orderedStream()
                .forEach(customizer -> customizer.customize(pool.name(), builder));
        ManagedExecutor built = builder.build();
        if (built instanceof ManagedScheduledExecutor != scheduled) {
            built.shutdownNow();
            throw pool.refuse(
                    "type",
                    "its bean cannot follow a type that a PoolCustomizer sets, or a property source that was"
                            + " added after the beans were defined; set the type key in the application's own files");
        }
        return built;
    }

    private ConfigurableEnvironment environment() {
        return (ConfigurableEnvironment) context.getEnvironment();
    }
}
