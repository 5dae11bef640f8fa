package dev.weir.autoconfigure.beans;

import dev.weir.autoconfigure.properties.Binding;
import dev.weir.autoconfigure.properties.PoolName;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.scheduling.TaskScheduler;

/**
 * Spring and Boot find their default executor and scheduler by bean name. If a pool has such a name, an empty definition
 * holds it while conditions are evaluated, so that Boot backs off as it does for a bean of the application's.
 */
public final class RoleReservations implements ImportBeanDefinitionRegistrar {

    static final String SCHEDULER = "taskScheduler";
    private static final String SPRINGS_EXECUTOR = "taskExecutor";
    private static final String BOOTS_EXECUTOR = "applicationTaskExecutor";

    /** The scheduler is not reserved as an executor too, or Boot's executor would back off with its scheduler. */
    private static final Map<String, Class<?>> ROLES =
            Map.of(SPRINGS_EXECUTOR, Executor.class, BOOTS_EXECUTOR, Executor.class, SCHEDULER, TaskScheduler.class);

    private static final String RESERVED = RoleReservations.class.getName();

    private final ConfigurableEnvironment environment;

    RoleReservations(Environment environment) {
        this.environment = (ConfigurableEnvironment) environment;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata importer, BeanDefinitionRegistry registry) {
        for (PoolName pool : poolsWithRoles(new Binding(environment))) {
            if (!registry.isBeanNameInUse(pool.value())) {
                var definition = new RootBeanDefinition(ROLES.get(pool.value()));
                definition.setResourceDescription("weir.pools." + pool.value());
                definition.setAttribute(RESERVED, true);
                registry.registerBeanDefinition(pool.value(), definition);
            }
        }
    }

    static List<PoolName> poolsWithRoles(Binding binding) {
        return binding.pools().stream()
                .filter(pool -> hasRole(pool, binding.isScheduled(pool)))
                .toList();
    }

    /** The name of Boot's bean that backs off for a pool with a role. */
    static String replacedBy(PoolName pool) {
        return pool.value().equals(SCHEDULER) ? SCHEDULER : BOOTS_EXECUTOR;
    }

    static boolean hasRole(PoolName pool, boolean scheduled) {
        return pool.value().equals(SCHEDULER) ? scheduled : ROLES.containsKey(pool.value());
    }

    /**
     * Among several executors, and a scheduler is one, Spring takes only {@code taskExecutor} for plain {@code @Async}.
     * The configurer that points it to {@code applicationTaskExecutor} has backed off with Boot's executor.
     */
    static void aliasExecutor(List<PoolName> pools, BeanDefinitionRegistry registry) {
        if (pools.stream().anyMatch(pool -> pool.value().equals(BOOTS_EXECUTOR))
                && !registry.containsBeanDefinition(SPRINGS_EXECUTOR)
                && !registry.isAlias(SPRINGS_EXECUTOR)) {
            registry.registerAlias(BOOTS_EXECUTOR, SPRINGS_EXECUTOR);
        }
    }

    static void release(BeanDefinitionRegistry registry) {
        for (String name : ROLES.keySet()) {
            if (registry.containsBeanDefinition(name)
                    && registry.getBeanDefinition(name).hasAttribute(RESERVED)) {
                registry.removeBeanDefinition(name);
            }
        }
    }
}
