package dev.weir.autoconfigure.context;

import static dev.weir.autoconfigure.Applications.await;
import static dev.weir.autoconfigure.Applications.eventually;
import static dev.weir.autoconfigure.Applications.occupy;
import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.withWeir;
import static dev.weir.autoconfigure.context.Bridge.TENANT;
import static org.assertj.core.api.Assertions.assertThat;

import brave.sampler.Sampler;
import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.context.Bridge.Reported;
import io.micrometer.context.ContextRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.SenderContext;
import io.micrometer.tracing.BaggageInScope;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.contextpropagation.ObservationAwareBaggageThreadLocalAccessor;
import io.micrometer.tracing.contextpropagation.ObservationAwareSpanThreadLocalAccessor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.ContextPropagatingTaskDecorator;

/** A task has the baggage that its submitter had, whatever either of them does afterwards. */
@ParameterizedClass
@ValueSource(strings = {"Brave", "Brave, not sampled", "OpenTelemetry"})
class BaggageTest {

    @Parameter
    String name;

    private Bridge bridge;
    private Tracer tracer;
    private ObservationRegistry observations;
    private ApplicationContextRunner application;

    /** The tenant in each place that baggage reaches. */
    record Tenant(String byName, String amongAll, String logged, String sent, String sentByNestedObservation) {

        static Tenant everywhere(String tenant) {
            return new Tenant(tenant, tenant, tenant, tenant, tenant);
        }
    }

    @BeforeEach
    void start() {
        bridge = name.equals("OpenTelemetry")
                ? Bridge.openTelemetry()
                : Bridge.brave(name.equals("Brave") ? Sampler.ALWAYS_SAMPLE : Sampler.NEVER_SAMPLE);
        tracer = bridge.tracer();
        observations = bridge.observations();
        application =
                withWeir("pools.a.max-size=1", "pools.a.queue-capacity=2000").withBean(Tracer.class, () -> tracer);
    }

    @AfterEach
    void stop() {
        ContextRegistry.getInstance().removeThreadLocalAccessor(ObservationAwareSpanThreadLocalAccessor.KEY);
        ContextRegistry.getInstance().removeThreadLocalAccessor(ObservationAwareBaggageThreadLocalAccessor.KEY);
        bridge.close();
        MDC.clear();
    }

    @Test
    void queuedTasksKeepTheirBaggageWhileTheRequestOpensAnother() {
        inRequest(this::assertQueuedTasksKeepTheirBaggage);
    }

    @Test
    void soDoTasksOfASpanOutsideAnyObservation() {
        onPool(pool -> inNewSpan(() -> assertQueuedTasksKeepTheirBaggage(pool)));
    }

    @Test
    void soDoTasksOfASpanInsideAnObservation() {
        inRequest(pool -> inNewSpan(() -> assertQueuedTasksKeepTheirBaggage(pool)));
    }

    @Test
    void soDoTasksWhoseDecoratorEntersTheObservationAgain() {
        application = application.withBean(TaskDecorator.class, ContextPropagatingTaskDecorator::new);
        inRequest(pool -> {
            assertQueuedTasksKeepTheirBaggage(pool);
            inNewSpan(() -> assertQueuedTasksKeepTheirBaggage(pool));
        });
    }

    @Test
    void aSpanThatADecoratorOpensStaysCurrent() {
        var opened = new CompletableFuture<String>();
        application = application.withBean(
                TaskDecorator.class,
                () -> task -> new ContextPropagatingTaskDecorator()
                        .decorate(() -> inNewSpan(() -> {
                            opened.complete(spanId());
                            task.run();
                        })));
        inRequest(pool -> assertThat(pool.supplyAsync(this::spanId).join()).isEqualTo(opened.join()));
    }

    @Test
    void aTaskThatOutlivesItsRequestKeepsItsBaggageAndLeavesNoneBehind() {
        onPool(pool -> {
            CountDownLatch release = occupy(pool);
            CompletableFuture<Tenant> seen = observe(() -> as("ann", () -> pool.supplyAsync(this::tenant)));
            release.countDown();

            assertThat(seen.join()).isEqualTo(Tenant.everywhere("ann"));
            assertThat(pool.supplyAsync(this::tenant).join()).isEqualTo(Tenant.everywhere(null));
        });
    }

    @Test
    void aRunningTaskAndItsRequestDoNotChangeEachOthersBaggage() {
        inRequest(this::assertTaskAndRequestAreIndependent);
    }

    @Test
    void norDoTheyWithMicrometersAccessorsRegistered() {
        ContextRegistry.getInstance()
                .registerThreadLocalAccessor(new ObservationAwareSpanThreadLocalAccessor(observations, tracer))
                .registerThreadLocalAccessor(new ObservationAwareBaggageThreadLocalAccessor(observations, tracer));
        inRequest(this::assertTaskAndRequestAreIndependent);
    }

    @Test
    void tasksThatRaceWithTheirRequestEachKeepTheirOwn() {
        inRequest(pool -> {
            List<CompletableFuture<Tenant>> seen = new ArrayList<>();
            for (int i = 0; i < 200; i++) {
                seen.add(as("t" + i, () -> pool.supplyAsync(this::tenant)));
            }
            for (int i = 0; i < seen.size(); i++) {
                assertThat(seen.get(i).join()).isEqualTo(Tenant.everywhere("t" + i));
            }
            assertThat(tenant()).isEqualTo(Tenant.everywhere(null));
        });
    }

    @Test
    void aTasksCallsAndTagsAreReportedBelowItsRequest() {
        onPool(pool -> {
            String request = observe(() -> {
                pool.runAsync(() -> {
                            tracer.currentSpan().tag("colour", "red");
                            send();
                        })
                        .join();
                return spanId();
            });
            eventually(pool::isQuiet);

            switch (name) {
                case "OpenTelemetry" -> {
                    assertThat(reported("request").colour()).isEqualTo("red");
                    assertThat(reported("call").parentId()).isEqualTo(request);
                    assertThat(bridge.reported().get()).hasSize(2);
                }
                case "Brave" -> {
                    eventually(() -> bridge.reported().get().size() == 3);
                    Reported task = reported("task");
                    assertThat(task)
                            .isEqualTo(new Reported("task", reported("call").parentId(), request, "red"));
                }
                default -> assertThat(bridge.reported().get()).isEmpty();
            }
        });
    }

    private void assertQueuedTasksKeepTheirBaggage(ManagedExecutor pool) {
        CountDownLatch release = occupy(pool);
        CompletableFuture<Tenant> nobodys = pool.supplyAsync(this::tenant);
        List<CompletableFuture<Tenant>> anns = as(
                "ann",
                () -> List.of(
                        pool.supplyAsync(this::tenant),
                        CompletableFuture.supplyAsync(this::tenant, pool),
                        nobodys.thenApply(result -> tenant()),
                        nobodys.thenApplyAsync(result -> tenant(), pool),
                        pool.supplyAsync(() -> pool.supplyAsync(this::tenant)).thenCompose(nested -> nested)));

        Tenant request = as("bob", () -> {
            release.countDown();
            assertThat(nobodys.join()).isEqualTo(Tenant.everywhere(null));
            assertThat(anns).map(CompletableFuture::join).containsOnly(Tenant.everywhere("ann"));
            return tenant();
        });
        assertThat(request).isEqualTo(Tenant.everywhere("bob"));
    }

    private void assertTaskAndRequestAreIndependent(ManagedExecutor pool) {
        var changedByTask = new CountDownLatch(1);
        var changedByRequest = new CountDownLatch(1);
        CompletableFuture<List<Tenant>> task = as("ann", () -> {
            var started = pool.supplyAsync(() -> {
                Tenant own = as("carl", () -> {
                    changedByTask.countDown();
                    await(changedByRequest);
                    return tenant();
                });
                return List.of(own, tenant());
            });
            await(changedByTask);
            assertThat(tenant()).isEqualTo(Tenant.everywhere("ann"));
            return started;
        });

        Tenant request = as("bob", () -> {
            changedByRequest.countDown();
            assertThat(task.join()).containsExactly(Tenant.everywhere("carl"), Tenant.everywhere("ann"));
            pool.runAsync(() -> {}).join(); // By now the only worker has left the task's scopes.
            return tenant();
        });
        assertThat(request).isEqualTo(Tenant.everywhere("bob"));
    }

    private Tenant tenant() {
        String logged = MDC.get(TENANT); // First, since closing a scope rewrites it.
        return new Tenant(
                tracer.getBaggage(TENANT).get(),
                tracer.getAllBaggage().get(TENANT),
                logged,
                send(),
                observe(this::send));
    }

    /** What an instrumented client would put into the tenant's header. */
    private String send() {
        Map<String, String> headers = new HashMap<>();
        var call = new SenderContext<Map<String, String>>((carrier, key, value) -> carrier.put(key, value));
        call.setCarrier(headers);
        Observation.createNotStarted("call", () -> call, observations).observe(() -> {});
        return headers.get(TENANT);
    }

    private <T> T as(String tenant, Supplier<T> work) {
        try (BaggageInScope ignored = tracer.createBaggageInScope(TENANT, tenant)) {
            return work.get();
        }
    }

    private <T> T observe(Supplier<T> work) {
        return Observation.createNotStarted("request", observations).observe(work);
    }

    private void inNewSpan(Runnable work) {
        Span span = tracer.nextSpan().start();
        try (Tracer.SpanInScope ignored = tracer.withSpan(span)) {
            work.run();
        } finally {
            span.end();
        }
    }

    private void inRequest(Consumer<ManagedExecutor> test) {
        onPool(pool -> Observation.createNotStarted("request", observations).observe(() -> test.accept(pool)));
    }

    private void onPool(Consumer<ManagedExecutor> test) {
        application.run(context -> test.accept(pool(context, "a")));
    }

    private String spanId() {
        return tracer.currentSpan().context().spanId();
    }

    private Reported reported(String span) {
        return bridge.reported().get().stream()
                .filter(reported -> span.equals(reported.name()))
                .findFirst()
                .orElseThrow();
    }
}
