package dev.weir.autoconfigure.routing;

import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.task.ClientErrors;
import dev.weir.autoconfigure.task.PoolTaskExecutor;
import dev.weir.autoconfigure.task.TaskNames;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.interceptor.AsyncUncaughtExceptionHandler;
import org.springframework.aop.interceptor.SimpleAsyncUncaughtExceptionHandler;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.support.TaskExecutorAdapter;
import org.springframework.scheduling.annotation.AnnotationAsyncExecutionInterceptor;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Spring's {@code @Async} interceptor, except for methods that run on a pool: those are named after the method, and
 * the pool sees the exception of a {@code void} one.
 */
final class PoolAsyncInterceptor extends AnnotationAsyncExecutionInterceptor {

    private static final String LISTENABLE_FUTURE = "org.springframework.util.concurrent.ListenableFuture";

    private final ConfigurableListableBeanFactory beans;
    private final Supplier<AsyncUncaughtExceptionHandler> handler;
    private final Map<Method, AsyncTaskExecutor> namedPools = new ConcurrentHashMap<>();

    /** Asks for no bean until the first call, as Spring's does. */
    PoolAsyncInterceptor(ConfigurableListableBeanFactory beans) {
        super(null);
        this.beans = beans;
        this.handler = SingletonSupplier.of(() -> configurer()
                .map(AsyncConfigurer::getAsyncUncaughtExceptionHandler)
                .orElseGet(SimpleAsyncUncaughtExceptionHandler::new));
        configure(null, handler);
        setBeanFactory(beans);
    }

    @Override
    protected @Nullable Executor getDefaultExecutor(@Nullable BeanFactory unused) {
        Optional<Executor> chosen = beans.getBean(DefaultPool.class).find().map(Executor.class::cast);
        return adapt(chosen.or(() -> configurer().map(AsyncConfigurer::getAsyncExecutor))
                .orElseGet(() -> super.getDefaultExecutor(new BeansWithoutPools(beans))));
    }

    @Override
    protected @Nullable Executor findQualifiedExecutor(@Nullable BeanFactory beanFactory, String qualifier) {
        return adapt(super.findQualifiedExecutor(beanFactory, qualifier));
    }

    @Override
    protected @Nullable AsyncTaskExecutor determineAsyncExecutor(Method method) {
        AsyncTaskExecutor named = namedPools.get(method);
        if (named != null) {
            return named;
        }
        AsyncTaskExecutor executor = super.determineAsyncExecutor(method);
        if (executor instanceof PoolTaskExecutor pool) {
            executor = PoolTaskExecutor.of(pool, TaskNames.of(method));
            namedPools.put(method, executor);
        }
        return executor;
    }

    /** Spring 6 casts the executor of such a method to an interface that Spring 7 lacks, and that its adapter has. */
    @Override
    protected @Nullable Object doSubmit(Callable<Object> task, AsyncTaskExecutor executor, Class<?> returnType) {
        boolean needsAdapter =
                executor instanceof PoolTaskExecutor && returnType.getName().equals(LISTENABLE_FUTURE);
        return super.doSubmit(task, needsAdapter ? new TaskExecutorAdapter(executor) : executor, returnType);
    }

    @Override
    protected void handleError(Throwable failure, Method method, @Nullable Object... arguments) throws Exception {
        boolean onPool = namedPools.containsKey(method);
        // Spring's own handler only logs. So does the pool, unless it takes the failure for an answer.
        if (!onPool
                || ClientErrors.is4xx(failure)
                || handler.get().getClass() != SimpleAsyncUncaughtExceptionHandler.class) {
            super.handleError(failure, method, arguments);
        }
        if (onPool) {
            ReflectionUtils.rethrowException(failure);
        }
    }

    private Optional<AsyncConfigurer> configurer() {
        return Optional.ofNullable(beans.getBeanProvider(AsyncConfigurer.class).getIfAvailable());
    }

    /** Spring would hide a pool from a {@code @Bean} method inside an adapter of its own. */
    private static @Nullable Executor adapt(@Nullable Executor executor) {
        return executor instanceof ManagedExecutor pool ? PoolTaskExecutor.of(pool) : executor;
    }
}
