package dev.weir.autoconfigure.web;

import static java.util.Objects.requireNonNull;

import dev.weir.autoconfigure.properties.WeirSettings;
import jakarta.servlet.http.HttpServletRequest;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.cglib.proxy.MethodInterceptor;
import org.springframework.cglib.proxy.MethodProxy;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;

/**
 * Puts {@link RequestLimits} around the invocation of controller methods, if any pool has {@code requests}.
 *
 * <p>Only the protected {@code InvocableHandlerMethod.doInvoke} lies between reading a request's arguments and writing its result. The
 * application may have its own subclass of that class, and of the adapter that creates it, so Weir extends whichever class it finds.
 */
final class HandlerAdapterPostProcessor implements BeanPostProcessor {

    private static final Subclasses ADAPTERS = new Subclasses("createInvocableHandlerMethod");
    private static final Subclasses INVOCABLES = new Subclasses("invokeForRequest", "doInvoke");

    private final BeanFactory beans;

    HandlerAdapterPostProcessor(BeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (!(bean instanceof RequestMappingHandlerAdapter)
                || !beans.getBean(WeirSettings.class).limitsRequests()) {
            return bean;
        }
        RequestLimits limits = beans.getBean(RequestLimits.class);
        return ADAPTERS.copy(
                bean,
                (adapter, method, arguments, inherited) ->
                        INVOCABLES.copy(inherited.invokeSuper(adapter, arguments), new Invocation(limits)));
    }

    /** One dispatch of one request. */
    private static final class Invocation implements MethodInterceptor {
        private final RequestLimits limits;
        private @Nullable HttpServletRequest request;

        Invocation(RequestLimits limits) {
            this.limits = limits;
        }

        @Override
        public @Nullable Object intercept(Object handler, Method method, Object[] arguments, MethodProxy inherited)
                throws Throwable {
            if (arguments[0] instanceof NativeWebRequest web) {
                request = web.getNativeRequest(HttpServletRequest.class);
                return inherited.invokeSuper(handler, arguments);
            }
            return limits.invoke(
                    requireNonNull(request), (HandlerMethod) handler, () -> inherited.invokeSuper(handler, arguments));
        }
    }
}
