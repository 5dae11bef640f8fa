package dev.weir.autoconfigure.context;

import static dev.weir.autoconfigure.context.SpanContext.OBSERVATIONS;

import dev.weir.ThreadContext;
import io.micrometer.observation.Observation;
import io.micrometer.tracing.TraceContext;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelSpan;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.baggage.BaggageBuilder;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextKey;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Runs a task in the submitter's span, with a {@link TraceContext} of its own. OpenTelemetry's context is immutable, but
 * Micrometer's bridge stores a mutable {@code TraceContext} in it, and prefers the baggage in that.
 *
 * @param traceContextKey where the bridge stores it
 */
record OpenTelemetryBaggage(Tracer tracer, ContextKey<Object> traceContextKey) implements BaggageCarrier {

    private static final String KEY_FIELD = "OTEL_CONTEXT_KEY";

    /**
     * In the bridge of Boot 3.5, which has this class, opening and closing a scope overwrite the span's baggage. On a worker
     * that would undo what the submitter has set in the meantime.
     */
    private static final boolean SCOPES_WRITE_TO_SPAN = ClassUtils.isPresent(
            "io.micrometer.tracing.otel.bridge.SpanFromSpanContext", OtelSpan.class.getClassLoader());

    /** Null if the tracer is not OpenTelemetry's. */
    @SuppressWarnings("unchecked")
    static @Nullable BaggageCarrier of(Tracer tracer) {
        if (!(tracer.currentTraceContext() instanceof OtelCurrentTraceContext)) {
            return null;
        }
        Field field = ReflectionUtils.findField(OtelCurrentTraceContext.class, KEY_FIELD, ContextKey.class);
        if (field == null
                || !field.trySetAccessible()
                || !(ReflectionUtils.getField(field, null) instanceof ContextKey<?> key)) {
            LoggerFactory.getLogger(OpenTelemetryBaggage.class)
                    .warn(
                            "Cannot read OtelCurrentTraceContext.{} in this version of Micrometer Tracing, so a task may"
                                    + " see baggage that its submitter sets later",
                            KEY_FIELD);
            return null;
        }
        return new OpenTelemetryBaggage(tracer, (ContextKey<Object>) key);
    }

    @Override
    public boolean canHoldBaggage(TraceContext span) {
        return true;
    }

    @Override
    public Runnable carry(TraceContext span, ThreadContext observation, Runnable task) {
        Runnable carried = in(withOwnTraceContext(Context.current()), task);
        return SCOPES_WRITE_TO_SPAN ? sharingObservationScope(carried) : observation.carry(carried);
    }

    @Override
    public Runnable resume(Runnable task) {
        return in(Context.current(), task);
    }

    private static Runnable in(Context context, Runnable task) {
        return context.wrap(() -> {
            // The bridge adds baggage to the MDC when a scope opens, but removes stale keys only when one closes.
            Context.root().wrap(() -> {}).run();
            task.run();
        });
    }

    /** Makes the submitter's observation current without opening a scope, so its handlers are not called. */
    private static Runnable sharingObservationScope(Runnable task) {
        Observation.Scope submitted = OBSERVATIONS.getCurrentObservationScope();
        return () -> {
            Observation.Scope own = OBSERVATIONS.getCurrentObservationScope();
            OBSERVATIONS.setCurrentObservationScope(submitted);
            try {
                task.run();
            } finally {
                OBSERVATIONS.setCurrentObservationScope(own);
            }
        };
    }

    private Context withOwnTraceContext(Context submitted) {
        var current = tracer.currentSpan();
        if (current == null) {
            return submitted;
        }
        Span span = Alias.of(OtelSpan.toOtel(current));
        Baggage baggage = baggageSeenByTracer(submitted);
        // The copy must not refer to the submitter's, or a task that resubmits itself would retain all earlier ones.
        Context detached = withTraceContext(submitted, span, Context.root().with(baggage));
        return withTraceContext(submitted, span, detached.with(baggage));
    }

    private Context withTraceContext(Context context, Span span, Context held) {
        return context.with(traceContextKey, new OtelSpan(span, held).context());
    }

    /** Micrometer's {@code Baggage.set} changes only the {@code TraceContext}. */
    private Baggage baggageSeenByTracer(Context submitted) {
        Baggage current = Baggage.fromContext(submitted);
        BaggageBuilder all = current.toBuilder();
        tracer.getAllBaggage().forEach((name, value) -> {
            if (!value.equals(current.getEntryValue(name))) {
                all.put(name, value);
            }
        });
        return all.build();
    }

    /**
     * The same span, but not equal to it. A new observation takes its baggage from the span of the enclosing one, which is
     * shared, unless the current span differs from that.
     */
    private record Alias(Span span) implements InvocationHandler {

        static Span of(Span span) {
            if (Proxy.isProxyClass(span.getClass()) && Proxy.getInvocationHandler(span) instanceof Alias) {
                return span;
            }
            return (Span) Proxy.newProxyInstance(
                    span.getClass().getClassLoader(), ClassUtils.getAllInterfaces(span), new Alias(span));
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public @Nullable Object invoke(Object alias, Method method, Object[] arguments) throws Throwable {
            return ReflectionUtils.isEqualsMethod(method)
                    ? alias == arguments[0]
                    : AopUtils.invokeJoinpointUsingReflection(span, method, arguments);
        }
    }
}
