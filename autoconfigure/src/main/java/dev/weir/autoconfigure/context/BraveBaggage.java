package dev.weir.autoconfigure.context;

import brave.baggage.BaggageField;
import dev.weir.ThreadContext;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.TraceContext;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.brave.bridge.BraveCurrentTraceContext;
import io.micrometer.tracing.brave.bridge.BraveTraceContext;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs a task in a child span. A copy of the submitter's span would not do: Brave finds a span that is being recorded by
 * its id, and then uses the original's baggage.
 */
record BraveBaggage(Tracer tracer) implements BaggageCarrier {

    /** Null if the tracer is not Brave's. */
    static @Nullable BaggageCarrier of(Tracer tracer) {
        return tracer.currentTraceContext() instanceof BraveCurrentTraceContext ? new BraveBaggage(tracer) : null;
    }

    /** Only if the application has declared baggage fields. One that is empty now may be set before the task runs. */
    @Override
    public boolean canHoldBaggage(TraceContext span) {
        return toBrave(span).extra().stream().anyMatch(BaggageField.ValueUpdater.class::isInstance);
    }

    @Override
    public Runnable carry(TraceContext span, ThreadContext observation, Runnable task) {
        Map<String, String> baggage = tracer.getAllBaggage(span);
        return observation.carry(() -> {
            Span child = tracer.spanBuilder().setParent(span).name("task").start();
            replace(child.context(), baggage);
            try (Tracer.SpanInScope ignored = tracer.withSpan(child)) {
                task.run();
            } finally {
                child.end();
            }
        });
    }

    @Override
    public Runnable resume(Runnable task) {
        return tracer.currentTraceContext().wrap(task);
    }

    /** A child starts with what its parent has by now. */
    private void replace(TraceContext child, Map<String, String> baggage) {
        Set<String> names = new HashSet<>(tracer.getAllBaggage(child).keySet());
        names.addAll(baggage.keySet());
        names.forEach(name -> BaggageField.create(name).updateValue(toBrave(child), baggage.get(name)));
    }

    private static brave.propagation.TraceContext toBrave(TraceContext span) {
        return Objects.requireNonNull(BraveTraceContext.toBrave(span));
    }
}
