package dev.weir.autoconfigure.context;

import brave.Tracing;
import brave.propagation.ThreadLocalCurrentTraceContext;
import brave.sampler.Sampler;
import io.micrometer.context.ContextRegistry;
import io.micrometer.tracing.TraceContext;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.brave.bridge.BraveCurrentTraceContext;
import io.micrometer.tracing.brave.bridge.BraveTracer;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.MDC;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;

/** Gives a thread a user's tenant, login, MDC and span, as a request would. As an extension, it cleans up after a test. */
final class Users implements AfterEachCallback {

    static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    /** Brave, since OpenTelemetry's own context would carry a span without any help from the tracer. */
    static final Tracer TRACER = braveTracer();

    private static final Map<String, String> OWNERS_OF_TRACES = new ConcurrentHashMap<>();

    /** Runs a request on this thread, and returns the context that the thread has at its end. */
    static Seen as(String user, Request request) {
        return call(user, () -> {
            request.run();
            return Seen.now();
        });
    }

    static <T> T call(String user, Callable<T> request) {
        var span = TRACER.nextSpan().start();
        OWNERS_OF_TRACES.put(span.context().traceId(), user);
        TENANT.set(user);
        SecurityContextHolder.setContext(new SecurityContextImpl(new TestingAuthenticationToken(user, "")));
        MDC.put("user", user);
        try (Tracer.SpanInScope ignored = TRACER.withSpan(span)) {
            return request.call();
        } catch (Exception e) {
            throw new AssertionError(user + "'s request failed", e);
        } finally {
            forget();
        }
    }

    /** Changes the thread's security context in place, as a loop over messages often does. */
    static void logIn(String user) {
        SecurityContextHolder.getContext().setAuthentication(new TestingAuthenticationToken(user, ""));
    }

    static void registerTenant() {
        ContextRegistry.getInstance().registerThreadLocalAccessor("tenant", TENANT);
    }

    static String spanOwner() {
        TraceContext span = TRACER.currentTraceContext().context();
        return span == null ? null : OWNERS_OF_TRACES.get(span.traceId());
    }

    @Override
    public void afterEach(ExtensionContext context) {
        ContextRegistry.getInstance().removeThreadLocalAccessor("tenant");
        forget();
        SecurityContextHolder.setStrategyName(SecurityContextHolder.MODE_THREADLOCAL);
        OWNERS_OF_TRACES.clear();
    }

    private static void forget() {
        TENANT.remove();
        SecurityContextHolder.clearContext();
        MDC.clear();
    }

    private static Tracer braveTracer() {
        Tracing brave = Tracing.newBuilder()
                .currentTraceContext(ThreadLocalCurrentTraceContext.create())
                .sampler(Sampler.NEVER_SAMPLE)
                .build();
        return new BraveTracer(brave.tracer(), new BraveCurrentTraceContext(brave.currentTraceContext()));
    }

    interface Request {
        void run() throws Exception;
    }
}
