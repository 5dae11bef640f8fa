package dev.weir.autoconfigure.context;

import static dev.weir.autoconfigure.Applications.await;
import static dev.weir.autoconfigure.Applications.occupy;
import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.withWeir;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import io.micrometer.context.ContextRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.handler.DefaultTracingObservationHandler;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.opentelemetry.sdk.testing.junit5.OpenTelemetryExtension;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.core.task.TaskDecorator;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.concurrent.DelegatingSecurityContextRunnable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;

class ContextTest {

    @RegisterExtension
    static final OpenTelemetryExtension TELEMETRY = OpenTelemetryExtension.create();

    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    private final ApplicationContextRunner application = withWeir("pools.a.max-size=1");

    @AfterEach
    void forget() {
        SecurityContextHolder.setStrategyName(SecurityContextHolder.MODE_THREADLOCAL);
        ContextRegistry.getInstance().removeThreadLocalAccessor("tenant");
        TENANT.remove();
        MDC.clear();
    }

    @Test
    void aTasksSpanHasTheRequestAsItsParent() {
        var tracer = new OtelTracer(
                TELEMETRY.getOpenTelemetry().getTracer("shop"), new OtelCurrentTraceContext(), event -> {});
        ObservationRegistry observations = ObservationRegistry.create();
        observations.observationConfig().observationHandler(new DefaultTracingObservationHandler(tracer));
        application.run(context -> {
            ManagedExecutor pool = pool(context, "a");
            Observation.createNotStarted("request", observations).observe(() -> {
                pool.runAsync(() -> tracer.nextSpan().name("task").start().end())
                        .join();
                CompletableFuture.completedFuture(1)
                        .thenRunAsync(
                                () -> tracer.nextSpan().name("stage").start().end(), pool)
                        .join();
            });
            pool.runAsync(() -> tracer.nextSpan().name("later").start().end()).join();
        });

        assertThat(span("task").getParentSpanId()).isEqualTo(span("request").getSpanId());
        assertThat(span("stage").getParentSpanId()).isEqualTo(span("request").getSpanId());
        assertThat(span("later").getParentSpanContext().isValid()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {SecurityContextHolder.MODE_THREADLOCAL, SecurityContextHolder.MODE_INHERITABLETHREADLOCAL})
    void aTaskSeesOnlyItsSubmitter(String strategy) {
        SecurityContextHolder.setStrategyName(strategy);
        application.run(context -> {
            ManagedExecutor pool = pool(context, "a");
            become("ann");
            CountDownLatch release = occupy(pool);
            var anns = pool.supplyAsync(ContextTest::whoAmI);
            become("bob");
            var bobs = pool.supplyAsync(ContextTest::whoAmI);
            pool.execute(() -> become("left behind"));
            become(null);
            var nobodys = pool.supplyAsync(ContextTest::whoAmI);
            release.countDown();

            assertThat(List.of(anns.get(), bobs.get(), nobodys.get()))
                    .containsExactly("ann/ann", "bob/bob", "null/null");
        });
    }

    @Test
    void callerRunsGivesTheCallerItsContextBack() {
        application
                .withPropertyValues("weir.pools.a.queue-capacity=0", "weir.pools.a.rejection-policy=caller-runs")
                .run(context -> {
                    CountDownLatch release = occupy(pool(context, "a"));
                    become("ann");

                    var seen = pool(context, "a").supplyAsync(() -> {
                        String inside = whoAmI();
                        become("someone else");
                        return inside;
                    });
                    release.countDown();

                    assertThat(seen).isCompletedWithValue("ann/ann");
                    assertThat(whoAmI()).isEqualTo("ann/ann");
                });
    }

    @Test
    void twoRequestsThatChainOnOneFutureOfThePoolKeepTheirOwnLogins() {
        application.run(context -> {
            ManagedExecutor pool = pool(context, "a");
            var release = new CountDownLatch(1);
            become("ann");
            var shared = pool.runAsync(() -> await(release));
            var anns = shared.thenApplyAsync(none -> whoAmI());
            become("bob");
            var bobs = List.of(
                    shared.thenApplyAsync(none -> whoAmI()),
                    shared.thenApplyAsync(none -> whoAmI(), pool),
                    shared.thenApply(none -> whoAmI()));
            release.countDown();

            assertThat(anns.get()).isEqualTo("ann/ann");
            assertThat(bobs).map(CompletableFuture::join).containsOnly("bob/bob");
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStageOfAForeignFutureNeverHasTheLoginOfWhoeverCompletesIt(boolean callerRuns) {
        application
                .withPropertyValues("weir.pools.a.queue-capacity=0", "weir.pools.a.rejection-policy=caller-runs")
                .withBean(TaskDecorator.class, () -> DelegatingSecurityContextRunnable::new)
                .run(context -> {
                    CountDownLatch release = callerRuns ? occupy(pool(context, "a")) : new CountDownLatch(1);
                    var shared = new CompletableFuture<Void>();
                    become("bob");
                    var bobs = shared.thenApplyAsync(none -> login(), pool(context, "a"));
                    become("ann");
                    shared.complete(null);
                    release.countDown();

                    assertThat(bobs.get()).isNull();
                    assertThat(login()).isEqualTo("ann");
                });
    }

    @Test
    void carriesWhatTheApplicationRegistersWithMicrometer() {
        application.run(context -> {
            ContextRegistry.getInstance().registerThreadLocalAccessor("tenant", TENANT);
            TENANT.set("north");

            assertThat(pool(context, "a").supplyAsync(TENANT::get).get()).isEqualTo("north");
        });
    }

    @Configuration(proxyBeanMethods = false)
    static class Decorators {

        @Bean
        @Order(2)
        TaskDecorator inner() {
            return appending("inner");
        }

        @Bean
        @Order(1)
        TaskDecorator outer() {
            return appending("outer");
        }

        private static TaskDecorator appending(String word) {
            return task -> () -> {
                MDC.put("user", MDC.get("user") + " " + word);
                task.run();
            };
        }
    }

    @Test
    void appliesEveryTaskDecoratorInOrder() {
        application.withUserConfiguration(Decorators.class).run(context -> {
            become("ann");

            assertThat(pool(context, "a").supplyAsync(() -> MDC.get("user")).get())
                    .isEqualTo("ann outer inner");
        });
    }

    /** Changes the thread's security context in place, as a loop over messages often does. */
    private static void become(String user) {
        SecurityContextHolder.getContext()
                .setAuthentication(user == null ? null : new TestingAuthenticationToken(user, ""));
        MDC.put("user", user);
    }

    private static String login() {
        Authentication login = SecurityContextHolder.getContext().getAuthentication();
        return login == null ? null : login.getName();
    }

    private static String whoAmI() {
        return login() + "/" + MDC.get("user");
    }

    private static SpanData span(String name) {
        return TELEMETRY.getSpans().stream()
                .filter(span -> span.getName().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
