package dev.weir.autoconfigure.web;

import dev.weir.CurrentUser;
import dev.weir.ManagedExecutor;
import dev.weir.ThrowingSupplier;
import dev.weir.autoconfigure.otherpools.WebServerThreads;
import dev.weir.autoconfigure.properties.WeirSettings;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import dev.weir.autoconfigure.task.TaskNames;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.http.server.PathContainer;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;
import org.springframework.web.util.ServletRequestPathUtils;
import org.springframework.web.util.UriUtils;

/** Runs a controller's method as a call of the pool whose {@code requests} match. */
final class RequestLimits implements SmartInitializingSingleton {

    private static final String ENDPOINT = "org.springframework.boot.actuate.endpoint.annotation.Endpoint";

    private final RequestRoutes routes;
    private final ExecutorRegistry registry;
    private final ObjectProvider<RequestMappingHandlerMapping> mappings;

    /** The server has no threads until it starts, so they are looked up for the first request. */
    private final Supplier<Optional<ServerThreads>> serverThreads;

    private final Map<Target, Optional<ManagedExecutor>> views = new ConcurrentHashMap<>();

    private record Target(String pool, Class<?> controller, Method method) {}

    RequestLimits(WeirSettings settings, ExecutorRegistry registry, ConfigurableApplicationContext context) {
        this.routes = new RequestRoutes(settings.pools());
        this.registry = registry;
        this.mappings = context.getBeanProvider(RequestMappingHandlerMapping.class);
        this.serverThreads =
                SingletonSupplier.of(() -> WebServerThreads.limit(context).map(ServerThreads::new));
    }

    @Override
    public void afterSingletonsInstantiated() {
        routes.warnOfUnused(() -> mappings.stream()
                .flatMap(mapping -> mapping.getHandlerMethods().keySet().stream())
                .flatMap(mapping -> mapping.getPatternValues().stream()));
    }

    /** @param method invokes the handler with its arguments, which have been read */
    @Nullable
    Object invoke(
            HttpServletRequest request, HandlerMethod handler, ThrowingSupplier<@Nullable Object, Throwable> method)
            throws Throwable {
        String name = request.getDispatcherType() == DispatcherType.REQUEST ? routes.poolFor(pathOf(request)) : null;
        ManagedExecutor pool = name == null
                ? null
                : views.computeIfAbsent(new Target(name, handler.getBeanType(), handler.getMethod()), this::viewFor)
                        .orElse(null);
        if (pool == null) {
            return method.get();
        }
        var call = new ControllerCall(
                pool,
                request,
                method,
                serverThreads.get().map(ServerThreads::follow).orElse(null));
        // An interceptor may have logged the user in since the filter looked.
        String user = UserFilter.isByUser(pool) ? UserFilter.userOf(request) : null;
        return user == null ? pool.call(call) : CurrentUser.callAs(user, () -> pool.call(call));
    }

    /** Empty for the actuator, and for a pool that a test has replaced. */
    private Optional<ManagedExecutor> viewFor(Target target) {
        return isActuator(target.controller())
                ? Optional.empty()
                : registry.find(target.pool()).map(pool -> pool.named(TaskNames.of(target.method())));
    }

    private static boolean isActuator(Class<?> controller) {
        String name = controller.getName();
        return (name.startsWith("org.springframework.boot.") && name.contains(".actuate."))
                || MergedAnnotations.from(controller, MergedAnnotations.SearchStrategy.SUPERCLASS)
                        .isPresent(ENDPOINT);
    }

    /** The path that found the controller. It is decoded text if the application matches with {@code AntPathMatcher}. */
    private static PathContainer pathOf(HttpServletRequest request) {
        Object path = ServletRequestPathUtils.getCachedPath(request);
        return path instanceof PathContainer parsed
                ? parsed
                : PathContainer.parsePath(UriUtils.encodePath(path.toString(), StandardCharsets.UTF_8));
    }
}
