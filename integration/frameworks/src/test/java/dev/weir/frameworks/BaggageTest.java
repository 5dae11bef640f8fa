package dev.weir.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import brave.Tracing;
import brave.baggage.BaggageField;
import brave.baggage.BaggagePropagation;
import brave.baggage.BaggagePropagationConfig.SingleBaggageField;
import brave.propagation.B3Propagation;
import dev.weir.ManagedExecutor;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.BaggageInScope;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.brave.bridge.BraveBaggageManager;
import io.micrometer.tracing.brave.bridge.BraveCurrentTraceContext;
import io.micrometer.tracing.brave.bridge.BraveTracer;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.micrometer.tracing.otel.bridge.OtelBaggageManager;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Bean;

/** Micrometer's bridges keep baggage differently on each line of Boot. Spring's executors carry none, so only Weir runs. */
class BaggageTest {

    private static final String TENANT = "tenant";

    static class WithBrave {

        @Bean
        Tracing tracing() {
            return Tracing.newBuilder()
                    .propagationFactory(BaggagePropagation.newFactoryBuilder(B3Propagation.FACTORY)
                            .add(SingleBaggageField.remote(BaggageField.create(TENANT)))
                            .build())
                    .build();
        }

        @Bean
        Tracer tracer(Tracing brave) {
            return new BraveTracer(
                    brave.tracer(),
                    new BraveCurrentTraceContext(brave.currentTraceContext()),
                    new BraveBaggageManager());
        }
    }

    static class WithOpenTelemetry {

        @Bean
        Tracer tracer() {
            var current = new OtelCurrentTraceContext();
            return new OtelTracer(
                    SdkTracerProvider.builder().build().get("shop"),
                    current,
                    event -> {},
                    new OtelBaggageManager(current, List.of(TENANT), List.of()));
        }
    }

    private final ObservationRegistry observations = ObservationRegistry.create();
    private Tracer tracer;

    @ParameterizedTest
    @ValueSource(classes = {WithBrave.class, WithOpenTelemetry.class})
    void aTaskAndItsRequestEachKeepTheirOwnTenant(Class<?> tracing) throws Exception {
        Observed seen = new Comparison(tracing)
                .properties("weir.pools.orders.max-size=1")
                .onWeir((context, probe) -> {
                    tracer = context.getBean(Tracer.class);
                    observations.observationConfig().observationHandler(new DefaultTracingObservationHandler(tracer));
                    ManagedExecutor pool = context.getBean("orders", ManagedExecutor.class);
                    observe(() -> serveAnnAndThenBob(pool, probe));
                    pool.runAsync(() -> probe.note("Nobody's task: " + tenant()))
                            .join();
                });

        assertThat(seen.results())
                .containsExactly(
                        "Ann's queued task: ann, ann",
                        "Ann's running task: ann, ann",
                        "Bob's request: bob, bob",
                        "Bob's task: bob, bob",
                        "Nobody's task: null, null");
        assertThat(seen.warnings()).isEmpty();
    }

    /** The only worker enters a task's scopes under Ann, and leaves them under Bob. */
    private String serveAnnAndThenBob(ManagedExecutor pool, Probe probe) {
        var running = new CompletableFuture<Void>();
        var bobHasBegun = new CompletableFuture<Void>();
        as("ann", () -> {
            pool.execute(() -> {
                running.complete(null);
                bobHasBegun.join();
                probe.note("Ann's running task: " + tenant());
            });
            pool.execute(() -> probe.note("Ann's queued task: " + tenant()));
            return running.join();
        });
        return as("bob", () -> {
            bobHasBegun.complete(null);
            pool.runAsync(() -> probe.note("Bob's task: " + tenant())).join();
            return probe.note("Bob's request: " + tenant());
        });
    }

    /** As the code reads it, and then as a call in an observation of its own would. */
    private String tenant() {
        Supplier<String> read = () -> tracer.getAllBaggage().get(TENANT);
        return read.get() + ", " + observe(read);
    }

    private <T> T as(String tenant, Supplier<T> work) {
        try (BaggageInScope ignored = tracer.createBaggageInScope(TENANT, tenant)) {
            return work.get();
        }
    }

    private <T> T observe(Supplier<T> work) {
        return Observation.createNotStarted("work", observations).observe(work);
    }
}
