package dev.weir.autoconfigure.beans;

import dev.weir.autoconfigure.properties.PoolDeclaration;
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

    /** The scheduler is not reserved as an executor too, or Boot's executor would back off with its scheduler. */
    private static final Map<String, Class<?>> ROLES = Map.of(
            "taskExecutor", Executor.class, "applicationTaskExecutor", Executor.class, SCHEDULER, TaskScheduler.class);

    private static final String RESERVED = RoleReservations.class.getName();

    private final ConfigurableEnvironment environment;

    RoleReservations(Environment environment) {
        this.environment = (ConfigurableEnvironment) environment;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata importer, BeanDefinitionRegistry registry) {
        for (PoolDeclaration pool : PoolDeclaration.allIn(environment)) {
            if (hasRole(pool) && !registry.isBeanNameInUse(pool.name())) {
                var definition = new RootBeanDefinition(ROLES.get(pool.name()));
                definition.setResourceDescription("weir.pools." + pool.name());
                definition.setAttribute(RESERVED, true);
                registry.registerBeanDefinition(pool.name(), definition);
            }
        }
    }

    static boolean hasRole(PoolDeclaration pool) {
        return pool.name().equals(SCHEDULER) ? pool.scheduled() : ROLES.containsKey(pool.name());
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
