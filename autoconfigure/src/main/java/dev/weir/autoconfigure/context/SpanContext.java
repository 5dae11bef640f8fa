package dev.weir.autoconfigure.context;

import dev.weir.ThreadContext;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.CurrentTraceContext;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.TraceContext;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.handler.TracingObservationHandler.TracingContext;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.util.ClassUtils;

/**
 * The current span of Micrometer Tracing, and its baggage. The observation is entered first: that makes its own span
 * current, and the submitter may have opened another with {@code withSpan}.
 */
final class SpanContext implements ThreadContext {

    /** All registries share the thread's current scope. */
    static final ObservationRegistry OBSERVATIONS = ObservationRegistry.create();

    private final ThreadContext observation;

    private volatile @Nullable CurrentTraceContext spans;
    private volatile @Nullable BaggageCarrier baggage;

    SpanContext(ThreadContext observation) {
        this.observation = observation;
    }

    /** Called once the beans exist. To ask sooner would make each pool depend on the tracer, which may need a pool. */
    void findTracer(ConfigurableBeanFactory beans) {
        beans.getBeanProvider(Tracer.class).ifUnique(tracer -> {
            ClassLoader loader = beans.getBeanClassLoader();
            if (ClassUtils.isPresent("io.micrometer.tracing.brave.bridge.BraveTracer", loader)) {
                baggage = BraveBaggage.of(tracer);
            }
            if (baggage == null && ClassUtils.isPresent("io.micrometer.tracing.otel.bridge.OtelTracer", loader)) {
                baggage = OpenTelemetryBaggage.of(tracer);
            }
            spans = tracer.currentTraceContext();
        });
    }

    boolean carriesBaggage() {
        return baggage != null;
    }

    @Override
    public Runnable carry(Runnable task) {
        TraceContext span = currentSpan();
        BaggageCarrier carrier = baggage;
        return span != null && carrier != null && carrier.canHoldBaggage(span)
                ? carrier.carry(span, observation, task)
                : observation.carry(() -> runIn(span, task));
    }

    @Override
    public void runHidden(Runnable task) {
        observation.runHidden(() -> runIn(null, task));
    }

    @Override
    public void runAndRestore(Runnable task) {
        observation.runAndRestore(task);
    }

    /**
     * Applies a decorator. One that enters the observation a second time, as {@code ContextPropagatingTaskDecorator} does,
     * brings back the submitter's span with its shared baggage. The task then returns to its own.
     */
    Runnable decorate(UnaryOperator<Runnable> decorator, Runnable task) {
        BaggageCarrier carrier = baggage;
        TraceContext submitted = currentSpan();
        Span observed = carrier == null ? null : spanOfObservation();
        if (carrier == null || observed == null) {
            return decorator.apply(task);
        }
        var outside = new AtomicReference<@Nullable Outside>();
        Runnable decorated = decorator.apply(() -> {
            Outside before = outside.get();
            TraceContext span = currentSpan();
            boolean isShared =
                    Objects.equals(span, submitted) || observed.context().equals(span);
            (before != null && isShared && before.wasEnteredAgain() ? before.resumed() : task).run();
        });
        return () -> {
            Observation.Scope scope = OBSERVATIONS.getCurrentObservationScope();
            outside.set(scope == null ? null : new Outside(scope, carrier.resume(task)));
            decorated.run();
        };
    }

    private static @Nullable Span spanOfObservation() {
        Observation current = OBSERVATIONS.getCurrentObservation();
        TracingContext tracing =
                current == null ? null : current.getContextView().get(TracingContext.class);
        return tracing == null ? null : tracing.getSpan();
    }

    private @Nullable TraceContext currentSpan() {
        CurrentTraceContext current = spans;
        return current == null ? null : current.context();
    }

    private void runIn(@Nullable TraceContext span, Runnable task) {
        CurrentTraceContext current = spans;
        // A new scope for the same span would rewrite the MDC, and drop OpenTelemetry's baggage if there is no span.
        if (current == null || Objects.equals(span, current.context())) {
            task.run();
            return;
        }
        try (CurrentTraceContext.Scope ignored = current.maybeScope(span)) {
            task.run();
        }
    }

    /** What the thread had just outside a decorator. */
    private record Outside(Observation.Scope scope, Runnable resumed) {

        boolean wasEnteredAgain() {
            return !scope.equals(OBSERVATIONS.getCurrentObservationScope())
                    && scope.getCurrentObservation().equals(OBSERVATIONS.getCurrentObservation());
        }
    }
}
