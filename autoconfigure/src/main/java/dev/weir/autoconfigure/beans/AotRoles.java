package dev.weir.autoconfigure.beans;

import dev.weir.autoconfigure.properties.InvalidPoolException;
import dev.weir.autoconfigure.properties.PoolName;
import java.util.List;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;

/**
 * The pools that had a {@linkplain RoleReservations role} when Spring AOT processed the application. That settled whether
 * Boot's own executor and scheduler exist, so these pools cannot differ at start-up. It is public for the generated code.
 */
public record AotRoles(List<String> names) {

    private static final String BEAN = "weirAotRoles";
    private static final String CAUSE = "Spring AOT decides at build time whether such a pool replaces Boot's own"
            + " executor or scheduler. Declare the pool both at build time and at start-up, or at neither";

    static void remember(List<PoolName> withRoles, BeanDefinitionRegistry registry) {
        var definition = new RootBeanDefinition(AotRoles.class);
        definition
                .getConstructorArgumentValues()
                .addIndexedArgumentValue(
                        0, withRoles.stream().map(PoolName::value).toList());
        registry.registerBeanDefinition(BEAN, definition);
    }

    /** Call before the pools are defined. */
    static void check(List<PoolName> withRoles, BeanDefinitionRegistry registry, BeanFactory beans) {
        if (!registry.containsBeanDefinition(BEAN)) {
            return;
        }
        List<String> built = beans.getBean(BEAN, AotRoles.class).names();
        for (String name : built) {
            if (!registry.isBeanNameInUse(name)
                    && withRoles.stream().noneMatch(pool -> pool.value().equals(name))) {
                throw new InvalidPoolException(name, "Pool '" + name + "' was declared only at build time. " + CAUSE);
            }
        }
        for (PoolName pool : withRoles) {
            if (!built.contains(pool.value()) && registry.containsBeanDefinition(RoleReservations.replacedBy(pool))) {
                throw pool.refuse("it was not declared at build time. " + CAUSE);
            }
        }
    }
}
