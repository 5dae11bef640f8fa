package dev.weir.autoconfigure.health;

import java.util.Map;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.util.ClassUtils;

/**
 * Makes a health indicator for Boot 3.5. Its types are in an older version of a jar that we compile against, so they
 * can only be reached by name.
 *
 * @param <T> left open, because AOT processing would record {@code Object} as the bean's type and never ask
 */
final class Boot3HealthIndicator<T> implements FactoryBean<T> {

    static final String INTERFACE = "org.springframework.boot.actuate.health.HealthIndicator";

    private final Class<?> type =
            ClassUtils.resolveClassName(INTERFACE, getClass().getClassLoader());
    private final Supplier<PoolHealth> source;

    Boot3HealthIndicator(Supplier<PoolHealth> source) {
        this.source = source;
    }

    @Override
    public Class<?> getObjectType() {
        return type;
    }

    /** The interface has {@code health()} and {@code getHealth(includeDetails)}, which both return a {@code Health}. */
    @Override
    @SuppressWarnings("unchecked")
    public T getObject() {
        return (T) ProxyFactory.getProxy(type, (MethodInterceptor) call -> {
            if (call.getMethod().getDeclaringClass() == Object.class) {
                return INTERFACE + " for Weir's pools";
            }
            boolean withDetails = call.getArguments().length == 0 || Boolean.TRUE.equals(call.getArguments()[0]);
            return build(call.getMethod().getReturnType(), withDetails);
        });
    }

    private Object build(Class<?> healthType, boolean withDetails) throws ReflectiveOperationException {
        PoolHealth health = source.get();
        Object builder = healthType.getMethod("status", String.class).invoke(null, health.status());
        builder.getClass()
                .getMethod("withDetails", Map.class)
                .invoke(builder, withDetails ? health.details() : Map.of());
        return builder.getClass().getMethod("build").invoke(builder);
    }
}
