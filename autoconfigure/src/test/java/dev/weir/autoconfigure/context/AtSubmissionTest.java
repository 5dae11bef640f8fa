package dev.weir.autoconfigure.context;

import static dev.weir.autoconfigure.Applications.occupy;
import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.context.Users.TENANT;
import static dev.weir.autoconfigure.context.Users.TRACER;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedScheduledExecutor;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Tracer;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.context.Scope;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.MDC;
import org.springframework.context.ApplicationContext;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.security.core.context.SecurityContextHolder;

/**
 * By every way in, a task has what its submitter had, although the submitter changes all of it, or ends, before the task
 * starts. {@link BaggageTest} does the same for Micrometer's baggage.
 */
@ExtendWith(Users.class)
class AtSubmissionTest {

    private final ObservationRegistry observations = ObservationRegistry.create();

    record Everything(Seen seen, String observation, String openTelemetry) {}

    @EnableAsync
    static class Jobs {
        @Async("a")
        public void run(Runnable job) {
            job.run();
        }
    }

    AtSubmissionTest() {
        observations.observationConfig().observationHandler(context -> true);
    }

    @ParameterizedTest
    @EnumSource
    void theSubmitterChangesEverything(Carrying carrying) {
        onBusyPool(
                carrying,
                (context, release) -> Users.as("ann", () -> {
                    var tasks = observe("ann", () -> submitByEveryWay(context));
                    TENANT.set("bob");
                    Users.logIn("bob");
                    MDC.put("user", "bob");
                    try (Tracer.SpanInScope ignored =
                            TRACER.withSpan(TRACER.nextSpan(null).start())) {
                        observe("bob", () -> {
                            release.countDown();
                            assertAllAreAnns(tasks, carrying);
                            return null;
                        });
                    }
                }));
    }

    @ParameterizedTest
    @EnumSource
    void theSubmitterLogsOutAndEnds(Carrying carrying) {
        onBusyPool(carrying, (context, release) -> {
            var tasks = Users.call("ann", () -> {
                var submitted = observe("ann", () -> submitByEveryWay(context));
                SecurityContextHolder.getContext().setAuthentication(null); // As Spring Security's logout does.
                TRACER.currentSpan().end();
                return submitted;
            });
            release.countDown();
            assertAllAreAnns(tasks, carrying);
        });
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private Map<String, Future<Everything>> submitByEveryWay(ApplicationContext context) {
        var pool = (ManagedScheduledExecutor) pool(context, "a");
        CompletableFuture<Void> source = pool.runAsync(() -> {});
        Map<String, Consumer<Runnable>> ways = new LinkedHashMap<>();
        ways.put("execute", pool::execute);
        ways.put("submit", pool::submit);
        ways.put("runAsync", pool::runAsync);
        ways.put("the JDK's runAsync", job -> CompletableFuture.runAsync(job, pool));
        ways.put("serial", pool.serial("key")::execute);
        ways.put("schedule", job -> pool.schedule(job, 1, MILLISECONDS));
        ways.put("@Async", context.getBean(Jobs.class)::run);
        ways.put("an inline stage", source::thenRun);
        ways.put("an async stage", source::thenRunAsync);
        ways.put("a stage on another pool", job -> source.thenRunAsync(job, pool(context, "b")));
        ways.put(
                "a task of a task", job -> pool.execute(() -> pool(context, "b").execute(job)));

        Map<String, Future<Everything>> tasks = new LinkedHashMap<>();
        ways.forEach((name, way) -> {
            var seen = new CompletableFuture<Everything>();
            way.accept(() -> seen.complete(now()));
            tasks.put(name, seen);
        });
        return tasks;
    }

    private Everything now() {
        Observation observation = observations.getCurrentObservation();
        return new Everything(
                Seen.now(),
                observation == null ? null : observation.getContext().getName(),
                Baggage.current().getEntryValue("user"));
    }

    private static void assertAllAreAnns(Map<String, Future<Everything>> tasks, Carrying carrying) {
        tasks.forEach((way, task) -> assertThat(task)
                .as(way)
                .succeedsWithin(10, SECONDS)
                .isEqualTo(new Everything(carrying.carried("ann"), "ann", "ann")));
    }

    private <T> T observe(String user, Supplier<T> work) {
        try (Scope ignored = Baggage.builder().put("user", user).build().makeCurrent()) {
            return Observation.createNotStarted(user, observations).observe(work);
        }
    }

    private static void onBusyPool(Carrying carrying, BiConsumer<ApplicationContext, CountDownLatch> test) {
        carrying.application("pools.a.type=scheduled", "pools.a.max-size=1", "pools.b.type=work-stealing")
                .withUserConfiguration(Jobs.class)
                .run(context -> test.accept(context, occupy(pool(context, "a"))));
    }
}
