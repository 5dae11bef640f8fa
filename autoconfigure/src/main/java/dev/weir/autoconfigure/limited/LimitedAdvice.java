package dev.weir.autoconfigure.limited;

import static java.util.Objects.requireNonNull;

import dev.weir.ManagedExecutor;
import dev.weir.PoolType;
import dev.weir.autoconfigure.properties.PoolDefinition;
import dev.weir.autoconfigure.properties.WeirSettings;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import dev.weir.autoconfigure.task.TaskNames;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodClassKey;

/** Makes each invocation a call of the method's pool. It asks for no bean until it is used. */
final class LimitedAdvice implements MethodInterceptor {

    private final ConfigurableListableBeanFactory beans;
    private final Map<MethodClassKey, Optional<ManagedExecutor>> views = new ConcurrentHashMap<>();

    LimitedAdvice(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    @SuppressWarnings("NullAway") // It does not see that the supplier's type argument is nullable.
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        Object target = invocation.getThis();
        Class<?> type = target == null ? invocation.getMethod().getDeclaringClass() : target.getClass();
        var key = new MethodClassKey(invocation.getMethod(), type);
        Optional<ManagedExecutor> view = views.get(key);
        if (view == null) { // Not computeIfAbsent: finding the pool may create beans that call limited methods.
            LimitedMethod method = requireNonNull(LimitedMethod.of(invocation.getMethod(), type));
            view = poolOf(method).map(pool -> pool.named(TaskNames.of(method.method())));
            views.put(key, view);
        }
        return view.isPresent() ? view.get().call(invocation::proceed) : invocation.proceed();
    }

    /** Empty if the pool is configured, but a test has replaced it with a mock or with another kind of executor. */
    Optional<ManagedExecutor> poolOf(LimitedMethod method) {
        String name = requireNonNull(beans.resolveEmbeddedValue(method.pool())).strip();
        Optional<String> configured =
                beans.getBean(WeirSettings.class).pool(name).map(PoolDefinition::name);
        ExecutorRegistry registry = beans.getBean(ExecutorRegistry.class);
        Optional<ManagedExecutor> pool = registry.find(name).or(() -> configured.flatMap(registry::find));
        if (pool.isEmpty() && (configured.isEmpty() || beans.isCurrentlyInCreation(configured.get()))) {
            throw method.refuse("no pool is named '" + name + "'; there are "
                    + registry.all().stream().map(ManagedExecutor::name).toList());
        }
        if (pool.isPresent() && pool.get().settings().type() == PoolType.WORK_STEALING) {
            throw method.refuse("a work-stealing pool cannot limit calls");
        }
        return pool;
    }
}
