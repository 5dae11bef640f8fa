package dev.weir.autoconfigure.context;

import dev.weir.ThreadContext;
import io.micrometer.tracing.CurrentTraceContext;
import io.micrometer.tracing.TraceContext;
import io.micrometer.tracing.Tracer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;

/** The current span of Micrometer Tracing. One that was opened with {@code withSpan} belongs to no observation. */
final class SpanContext implements ThreadContext {

    private volatile @Nullable CurrentTraceContext spans;

    /** Called once the beans exist. To ask sooner would make each pool depend on the tracer, which may need a pool. */
    void findTracer(BeanFactory beans) {
        beans.getBeanProvider(Tracer.class).ifUnique(tracer -> spans = tracer.currentTraceContext());
    }

    @Override
    public Runnable carry(Runnable task) {
        CurrentTraceContext current = spans;
        if (current == null) {
            return task;
        }
        TraceContext span = current.context();
        return () -> runIn(span, task);
    }

    @Override
    public void runHidden(Runnable task) {
        runIn(null, task);
    }

    @Override
    public void runAndRestore(Runnable task) {
        carry(task).run();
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
}
