package dev.weir.autoconfigure.context;

import brave.Tracing;
import brave.baggage.BaggageField;
import brave.baggage.BaggagePropagation;
import brave.baggage.BaggagePropagationConfig.SingleBaggageField;
import brave.baggage.CorrelationScopeConfig.SingleCorrelationField;
import brave.context.slf4j.MDCScopeDecorator;
import brave.handler.MutableSpan;
import brave.handler.SpanHandler;
import brave.propagation.B3Propagation;
import brave.propagation.ThreadLocalCurrentTraceContext;
import brave.sampler.Sampler;
import io.micrometer.observation.ObservationHandler.FirstMatchingCompositeObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.brave.bridge.BraveBaggageManager;
import io.micrometer.tracing.brave.bridge.BraveCurrentTraceContext;
import io.micrometer.tracing.brave.bridge.BravePropagator;
import io.micrometer.tracing.brave.bridge.BraveTracer;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.micrometer.tracing.handler.PropagatingSenderTracingObservationHandler;
import io.micrometer.tracing.otel.bridge.EventPublishingContextWrapper;
import io.micrometer.tracing.otel.bridge.OtelBaggageManager;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelPropagator;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.micrometer.tracing.otel.bridge.Slf4JBaggageEventListener;
import io.micrometer.tracing.otel.propagation.BaggageTextMapPropagator;
import io.micrometer.tracing.propagation.Propagator;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.context.ContextStorage;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.sdk.testing.context.SettableContextStorageProvider;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** A tracer as Boot sets it up, with the baggage field {@code tenant} in the MDC and in outgoing headers. */
record Bridge(Tracer tracer, Propagator propagator, Supplier<List<Reported>> reported, Runnable cleanUp)
        implements AutoCloseable {

    static final String TENANT = "tenant";

    record Reported(String name, String id, String parentId, String colour) {}

    static Bridge brave(Sampler sampler) {
        BaggageField tenant = BaggageField.create(TENANT);
        List<Reported> reported = new CopyOnWriteArrayList<>();
        Tracing brave = Tracing.newBuilder()
                .sampler(sampler)
                .propagationFactory(BaggagePropagation.newFactoryBuilder(B3Propagation.FACTORY)
                        .add(SingleBaggageField.remote(tenant))
                        .build())
                .currentTraceContext(ThreadLocalCurrentTraceContext.newBuilder()
                        .addScopeDecorator(MDCScopeDecorator.newBuilder()
                                .add(SingleCorrelationField.newBuilder(tenant)
                                        .flushOnUpdate()
                                        .build())
                                .build())
                        .build())
                .addSpanHandler(new SpanHandler() {
                    @Override
                    public boolean end(brave.propagation.TraceContext context, MutableSpan span, Cause cause) {
                        return reported.add(new Reported(span.name(), span.id(), span.parentId(), span.tag("colour")));
                    }
                })
                .build();
        var tracer = new BraveTracer(
                brave.tracer(),
                new BraveCurrentTraceContext(brave.currentTraceContext()),
                new BraveBaggageManager(List.of(), List.of(TENANT)));
        return new Bridge(tracer, new BravePropagator(brave), () -> reported, brave::close);
    }

    @SuppressWarnings("deprecation") // Older versions of the bridge have only this constructor of the propagator.
    static Bridge openTelemetry() {
        OtelTracer.EventPublisher toMdc = new Slf4JBaggageEventListener(List.of(TENANT))::onEvent;
        ContextStorage storage = SettableContextStorageProvider.getContextStorage();
        SettableContextStorageProvider.setContextStorage(new EventPublishingContextWrapper(toMdc).apply(storage));
        var exporter = InMemorySpanExporter.create();
        var spans = SdkTracerProvider.builder()
                .addSpanProcessor(SimpleSpanProcessor.create(exporter))
                .build()
                .get("shop");
        var current = new OtelCurrentTraceContext();
        var baggage = new OtelBaggageManager(current, List.of(TENANT), List.of());
        return new Bridge(
                new OtelTracer(spans, current, toMdc, baggage),
                new OtelPropagator(
                        ContextPropagators.create(new BaggageTextMapPropagator(List.of(TENANT), baggage)), spans),
                () -> exporter.getFinishedSpanItems().stream()
                        .map(span -> new Reported(
                                span.getName(),
                                span.getSpanId(),
                                span.getParentSpanId(),
                                span.getAttributes().get(AttributeKey.stringKey("colour"))))
                        .toList(),
                () -> SettableContextStorageProvider.setContextStorage(storage));
    }

    ObservationRegistry observations() {
        var registry = ObservationRegistry.create();
        registry.observationConfig()
                .observationHandler(new FirstMatchingCompositeObservationHandler(
                        new PropagatingSenderTracingObservationHandler<>(tracer, propagator),
                        new DefaultTracingObservationHandler(tracer)));
        return registry;
    }

    @Override
    public void close() {
        cleanUp.run();
    }
}
