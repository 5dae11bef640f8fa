package dev.weir.autoconfigure.web;

import dev.weir.PoolRejectedExecutionException;
import dev.weir.PoolTimeoutException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.Ordered;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.method.annotation.ExceptionHandlerMethodResolver;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.handler.HandlerExceptionResolverComposite;
import org.springframework.web.servlet.mvc.method.annotation.ExceptionHandlerExceptionResolver;

/**
 * Answers a pool's refusal or timeout. An {@code @ExceptionHandler} that names the exception gets it as it is, and so do the
 * application's own resolvers. Failing that it becomes an {@link OverloadException}, which a catch-all handler, problem details and
 * the error page treat as any other exception that has a status.
 */
final class OverloadResolver implements HandlerExceptionResolver, Ordered {

    /** These say nothing of their own. Any other exception around the pool's is the application's answer to it. */
    private static final Set<Class<?>> WRAPPERS = Set.of(
            CompletionException.class,
            ExecutionException.class,
            TaskRejectedException.class,
            UndeclaredThrowableException.class,
            RuntimeException.class);

    /** Causes can form a cycle. */
    private static final int MAX_WRAPPERS = 8;

    /** The resolvers that come after this one, in order. */
    private final Supplier<List<HandlerExceptionResolver>> resolvers;

    private final Map<Class<?>, ExceptionHandlerMethodResolver> controllers = new ConcurrentHashMap<>();

    OverloadResolver(ListableBeanFactory beans) {
        this.resolvers = SingletonSupplier.of(() -> beans.getBeanProvider(HandlerExceptionResolver.class)
                .orderedStream()
                .dropWhile(resolver -> !(resolver instanceof OverloadResolver))
                .filter(resolver -> !(resolver instanceof OverloadResolver))
                .flatMap(resolver -> resolver instanceof HandlerExceptionResolverComposite composite
                        ? composite.getExceptionResolvers().stream()
                        : Stream.of(resolver))
                .toList());
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public @Nullable ModelAndView resolveException(
            HttpServletRequest request, HttpServletResponse response, @Nullable Object handler, Exception thrown) {
        List<Exception> layers = unwrap(thrown);
        Exception cause = layers.get(layers.size() - 1);
        if (!(cause instanceof PoolRejectedExecutionException || cause instanceof PoolTimeoutException)
                || response.isCommitted()) {
            return null;
        }
        for (HandlerExceptionResolver resolver : resolvers.get()) {
            Exception offered = resolver instanceof ExceptionHandlerExceptionResolver annotated
                    ? firstNamed(layers, annotated, handler)
                    : thrown;
            ModelAndView answer =
                    offered == null ? null : resolver.resolveException(request, response, handler, offered);
            if (answer != null) {
                return answer;
            }
        }
        var overload = new OverloadException(cause);
        return resolvers.get().stream()
                .map(resolver -> resolver.resolveException(request, response, handler, overload))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** The wrappers from the outside in, and then what they wrap. */
    private static List<Exception> unwrap(Exception thrown) {
        List<Exception> layers = new ArrayList<>(List.of(thrown));
        Exception last = thrown;
        while (layers.size() <= MAX_WRAPPERS
                && WRAPPERS.contains(last.getClass())
                && last.getCause() instanceof Exception cause) {
            layers.add(cause);
            last = cause;
        }
        return layers;
    }

    /** The outermost exception that has a handler other than the catch-all one. */
    private @Nullable Exception firstNamed(
            List<Exception> layers, ExceptionHandlerExceptionResolver resolver, @Nullable Object handler) {
        Class<?> controller = handler instanceof HandlerMethod method ? method.getBeanType() : null;
        List<ExceptionHandlerMethodResolver> handlers = new ArrayList<>();
        if (controller != null) {
            handlers.add(controllers.computeIfAbsent(controller, ExceptionHandlerMethodResolver::new));
        }
        resolver.getExceptionHandlerAdviceCache().forEach((advice, methods) -> {
            if (advice.isApplicableToBeanType(controller)) {
                handlers.add(methods);
            }
        });
        return layers.stream()
                .filter(layer -> handlers.stream().anyMatch(methods -> names(methods, layer)))
                .findFirst()
                .orElse(null);
    }

    private static boolean names(ExceptionHandlerMethodResolver methods, Exception exception) {
        Class<? extends Exception> any =
                exception instanceof RuntimeException ? RuntimeException.class : Exception.class;
        return !Objects.equals(
                methods.resolveMethodByExceptionType(exception.getClass()), methods.resolveMethodByExceptionType(any));
    }
}
