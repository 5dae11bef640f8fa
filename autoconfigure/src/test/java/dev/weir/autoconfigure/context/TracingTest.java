package dev.weir.autoconfigure.context;

import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.withWeir;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.opentelemetry.sdk.testing.junit5.OpenTelemetryExtension;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"Brave", "OpenTelemetry"})
class TracingTest {

    @RegisterExtension
    static final OpenTelemetryExtension TELEMETRY = OpenTelemetryExtension.create();

    private final ObservationRegistry observations = ObservationRegistry.create();

    @Parameter
    String bridge;

    private Tracer tracer;

    @BeforeEach
    void traceObservations() {
        tracer = bridge.equals("Brave")
                ? Users.TRACER
                : new OtelTracer(
                        TELEMETRY.getOpenTelemetry().getTracer("shop"), new OtelCurrentTraceContext(), event -> {});
        observations.observationConfig().observationHandler(new DefaultTracingObservationHandler(tracer));
    }

    @Test
    void aTaskHasTheObservationOfItsRequestAndItsSpan() {
        onPool(pool -> {
            Observation request = Observation.createNotStarted("request", observations);
            request.observe(() -> {
                assertThat(pool.supplyAsync(observations::getCurrentObservation).join())
                        .isSameAs(request);
                assertCarriesTheCurrentSpan(pool);
            });
        });
    }

    @Test
    void aTaskHasASpanThatWasOpenedOutsideAnObservation() {
        onPool(this::assertCarriesANewSpan);
    }

    @Test
    void aTaskHasASpanThatWasOpenedInsideAnObservation() {
        onPool(pool ->
                Observation.createNotStarted("request", observations).observe(() -> assertCarriesANewSpan(pool)));
    }

    @Test
    void aScopeThatATaskLeavesOpenDoesNotReachTheNext() {
        onPool(pool -> {
            pool.execute(() -> Observation.start("forgotten", observations).openScope());
            assertThat(pool.supplyAsync(observations::getCurrentObservation).join())
                    .isNull();

            pool.execute(() -> tracer.withSpan(tracer.nextSpan().start()));
        });
    }

    private void assertCarriesANewSpan(ManagedExecutor pool) {
        try (Tracer.SpanInScope ignored = tracer.withSpan(tracer.nextSpan().start())) {
            assertCarriesTheCurrentSpan(pool);
        }
    }

    private void assertCarriesTheCurrentSpan(ManagedExecutor pool) {
        assertThat(spanId())
                .isNotNull()
                .isEqualTo(pool.supplyAsync(this::spanId).join())
                .isEqualTo(CompletableFuture.completedFuture(1)
                        .thenApplyAsync(one -> spanId(), pool)
                        .join());
    }

    /** Also checks that the worker is left with no span. */
    private void onPool(Consumer<ManagedExecutor> test) {
        withWeir("pools.a.max-size=1").withBean(Tracer.class, () -> tracer).run(context -> {
            test.accept(pool(context, "a"));

            assertThat(pool(context, "a").supplyAsync(this::spanId).get()).isNull();
        });
    }

    private String spanId() {
        Span span = tracer.currentSpan();
        return span == null ? null : span.context().spanId();
    }
}
