package dev.weir.benchmarks.loads;

import static com.google.common.base.Preconditions.checkState;

import brave.Tracing;
import brave.context.slf4j.MDCScopeDecorator;
import brave.propagation.ThreadLocalCurrentTraceContext;
import dev.weir.ManagedExecutor;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.brave.bridge.BraveCurrentTraceContext;
import io.micrometer.tracing.brave.bridge.BraveTracer;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.task.support.ContextPropagatingTaskDecorator;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/**
 * Calls to {@code @Async} methods in a Boot application, whose pool is the starter's or a {@code ThreadPoolTaskExecutor}.
 * When traced, the caller is inside an observation with a Brave span, and Spring's executor has Spring's decorator.
 */
@State(Scope.Thread)
public class AsyncMethods {

    private static final String POOL = "bench";
    public static final int BURST = 1000;

    private final Burst burst = new Burst(BURST, () -> {});
    private Service service;
    private Observation.Scope scope = Observation.Scope.NOOP;

    @Setup(Level.Iteration)
    public void enter(Application application) {
        service = application.context.getBean(Service.class);
        if (application.traced) {
            scope = Observation.start("request", application.observations).openScope();
            String traceId = application.traceId();
            checkState(!traceId.isEmpty(), "The caller has no span");
            checkState(traceId.equals(service.call(application::traceId).join()), "The trace did not reach the task");
        }
    }

    @TearDown(Level.Iteration)
    public void leave() {
        scope.close();
    }

    @Benchmark
    public Integer roundTrip() {
        return service.call(() -> 1).join();
    }

    @Benchmark
    public void voidBurst() throws InterruptedException {
        burst.executeOn(service::run);
        burst.await();
    }

    /** The running application. */
    @State(Scope.Benchmark)
    public static class Application {

        @Param("WEIR")
        Pool pool;

        @Param("8")
        int threads;

        @Param("false")
        boolean traced;

        private final ObservationRegistry observations = ObservationRegistry.create();
        private Tracer tracer;
        private ConfigurableApplicationContext context;

        @Setup
        public void start(BenchmarkParams run) {
            var current = ThreadLocalCurrentTraceContext.newBuilder()
                    .addScopeDecorator(MDCScopeDecorator.get())
                    .build();
            var brave = Tracing.newBuilder().currentTraceContext(current).build();
            tracer = new BraveTracer(brave.tracer(), new BraveCurrentTraceContext(current));
            observations.observationConfig().observationHandler(new DefaultTracingObservationHandler(tracer));

            int capacity = (run.getThreads() + 1) * BURST;
            var builder = new SpringApplicationBuilder(Config.class, Service.class)
                    .web(WebApplicationType.NONE)
                    .bannerMode(Banner.Mode.OFF);
            if (pool == Pool.WEIR) {
                builder.properties(
                        "weir.pools." + POOL + ".max-size=" + threads,
                        "weir.pools." + POOL + ".queue-capacity=" + capacity);
            } else {
                builder.initializers((GenericApplicationContext beans) ->
                        beans.registerBean(POOL, ThreadPoolTaskExecutor.class, () -> springPool(capacity)));
            }
            context = builder.run();
            checkState((context.getBean(POOL) instanceof ManagedExecutor) == (pool == Pool.WEIR), "Wrong pool");
        }

        @TearDown
        public void stop() {
            context.close();
        }

        private ThreadPoolTaskExecutor springPool(int capacity) {
            ThreadPoolTaskExecutor executor = Peers.springBean(threads, capacity);
            if (traced) {
                executor.setTaskDecorator(new ContextPropagatingTaskDecorator());
            }
            return executor;
        }

        private String traceId() {
            Span span = tracer.currentSpan();
            return span == null ? "" : span.context().traceId();
        }
    }

    @EnableAsync
    @EnableAutoConfiguration
    static class Config {}

    /** The user's bean. */
    public static class Service {

        @Async(POOL)
        public void run(Runnable task) {
            task.run();
        }

        @Async(POOL)
        public <T> CompletableFuture<T> call(Supplier<T> task) {
            return CompletableFuture.completedFuture(task.get());
        }
    }
}
