package dev.weir.autoconfigure.context;

import static dev.weir.autoconfigure.Applications.eventually;
import static dev.weir.autoconfigure.Applications.occupy;
import static dev.weir.autoconfigure.Applications.pool;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.MDC;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

/** Where Weir promises more than Spring's executor does: a pool's own futures, and the tasks that it gives up. */
@ParameterizedClass
@EnumSource(Carrying.class)
@ExtendWith(Users.class)
class IntendedDifferencesTest {

    private final Sightings sightings = new Sightings();

    @Parameter
    Carrying carrying;

    @Test
    void stagesOfACachedFutureSeeTheirDeclarersAndWhoeverOnlyJoinsItKeepsHisContext() {
        application().run(context -> {
            ManagedExecutor pool = pool(context, "a");
            for (int round = 0; round < 20; round++) {
                var seen = new Sightings();
                CountDownLatch release = occupy(pool);
                CompletableFuture<String> cached = Users.call("cho", () -> pool.supplyAsync(() -> "price"));
                Users.as("ann", () -> {
                    cached.thenApply(seen.stage("first"));
                    cached.thenApply(seen.stage("second"));
                    cached.thenApplyAsync(seen.stage("async"));
                });
                var bob = new FutureTask<>(() -> Users.as("bob", cached::join));
                var bobsThread = new Thread(bob);
                bobsThread.start();
                eventually(() -> bobsThread.getState() != Thread.State.RUNNABLE);
                release.countDown();

                assertThat(bob.get()).isEqualTo(Seen.all("bob"));
                assertThat(carrying.carried("ann"))
                        .isEqualTo(seen.await("first"))
                        .isEqualTo(seen.await("second"))
                        .isEqualTo(seen.await("async"));
            }
        });
    }

    @EnableAsync
    static class WithPrices {

        @Bean
        Prices prices() {
            return new Prices();
        }
    }

    static class Prices {

        @Async("a")
        public CompletableFuture<String> find() {
            return CompletableFuture.completedFuture("price");
        }
    }

    @Test
    void aRequestThatCancelsAnAsyncMethodKeepsItsContext() {
        application().withUserConfiguration(WithPrices.class).run(context -> {
            CountDownLatch release = occupy(pool(context, "a"));

            Seen afterwards = Users.as("ann", () -> {
                CompletableFuture<String> price = context.getBean(Prices.class).find();
                price.whenComplete((value, failure) -> sightings.record("callback"));
                price.cancel(true);
            });

            assertThat(afterwards).isEqualTo(Seen.all("ann"));
            assertThat(sightings.await("callback")).isEqualTo(carrying.carried("ann"));
            release.countDown();
        });
    }

    @Test
    void theFallbackOfAnEvictedTaskHasItsOwnSubmittersContext() {
        application("queue-capacity=1", "rejection-policy=discard-oldest").run(context -> {
            CountDownLatch release = occupy(pool(context, "a"));
            annSubmitsWithAFallback(pool(context, "a"), () -> "never runs");

            Seen evictor = Users.as("bob", () -> pool(context, "a").execute(() -> {}));

            assertThat(sightings.await("fallback")).isEqualTo(carrying.carried("ann"));
            assertThat(evictor).isEqualTo(Seen.all("bob"));
            release.countDown();
        });
    }

    @Test
    void theFallbackOfAnExpiredTaskHasItsOwnSubmittersContext() {
        application().run(context -> {
            CountDownLatch release = occupy(pool(context, "a"));
            annSubmitsWithAFallback(pool(context, "a"), () -> "never runs");

            pool(context, "a").reconfigure(settings -> settings.queueTimeout(Duration.ofMillis(1)));

            assertThat(sightings.await("fallback")).isEqualTo(carrying.carried("ann"));
            release.countDown();
        });
    }

    @Test
    void theFallbackOfATaskThatRunsTooLongHasItsOwnSubmittersContext() {
        application("run-timeout=20ms").run(context -> {
            var release = new CompletableFuture<String>();
            annSubmitsWithAFallback(pool(context, "a"), release::join);

            assertThat(sightings.await("fallback")).isEqualTo(carrying.carried("ann"));
            release.complete("late");
        });
    }

    @Test
    void theFallbackOfAnAbandonedTaskHasItsOwnSubmittersContext() {
        application().run(context -> {
            occupy(pool(context, "a"));
            annSubmitsWithAFallback(pool(context, "a"), () -> "never runs");

            Seen operator = Users.as("bob", pool(context, "a")::shutdownNow);

            assertThat(sightings.await("fallback")).isEqualTo(carrying.carried("ann"));
            assertThat(operator).isEqualTo(Seen.all("bob"));
        });
    }

    @Test
    void aCallerGetsItsLoginAndMdcBackWhateverItsTaskDoesToThem() {
        application("queue-capacity=0", "rejection-policy=caller-runs").run(context -> {
            CountDownLatch release = occupy(pool(context, "a"));

            Seen afterwards = Users.as(
                    "ann",
                    () -> pool(context, "a").execute(() -> {
                        Users.logIn("system");
                        Users.TENANT.set("system");
                        MDC.put("user", "system");
                    }));
            release.countDown();

            Seen ann = Seen.all("ann");
            assertThat(afterwards).isEqualTo(carrying == Carrying.CLEARING_DECORATOR ? ann.withoutTenant() : ann);
        });
    }

    @Test
    void whatATaskPushesOnTheMdcDoesNotReachTheNext() {
        application().run(context -> {
            pool(context, "a").execute(() -> MDC.pushByKey("step", "billing"));

            assertThat(pool(context, "a")
                            .submit(() -> MDC.getMDCAdapter().getCopyOfDequeByKey("step"))
                            .get())
                    .isNullOrEmpty();
        });
    }

    /** The fallback is there before the task is submitted, so it cannot run in place. */
    private void annSubmitsWithAFallback(ManagedExecutor pool, Supplier<String> task) {
        Users.as("ann", () -> {
            var future = new CompletableFuture<String>();
            future.exceptionally(sightings.stage("fallback"));
            future.completeAsync(task, pool);
        });
    }

    private ApplicationContextRunner application(String... settings) {
        var runner = carrying.application("pools.a.max-size=1");
        for (String setting : settings) {
            runner = runner.withPropertyValues("weir.pools.a." + setting);
        }
        return runner;
    }
}
