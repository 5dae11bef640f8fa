package dev.weir.autoconfigure.task;

import static dev.weir.autoconfigure.Applications.await;
import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.scheduledPoolBean;
import static dev.weir.autoconfigure.Applications.threadName;
import static dev.weir.autoconfigure.Applications.withWeir;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

@ExtendWith(OutputCaptureExtension.class)
class SchedulerTest {

    private final ApplicationContextRunner application = withWeir("pools.jobs.type=scheduled", "pools.jobs.max-size=1");

    @EnableScheduling
    static class Jobs {

        final CountDownLatch sweeps = new CountDownLatch(3);
        final CompletableFuture<String> cron = new CompletableFuture<>();

        @Scheduled(fixedDelay = 1, scheduler = "jobs")
        void sweep() {
            sweeps.countDown();
            if (sweeps.getCount() == 2) {
                throw new IllegalStateException("the first sweep fails");
            }
        }

        @Scheduled(cron = "* * * * * *", scheduler = "jobs")
        void everySecond() {
            cron.complete(threadName());
        }
    }

    @Test
    void aScheduledMethodRunsOnItsPoolAndGoesOnAfterAFailure(CapturedOutput output) {
        application.withBean(Jobs.class).run(context -> {
            await(context.getBean(Jobs.class).sweeps);

            assertThat(context.getBean(Jobs.class).cron.get(10, SECONDS)).startsWith("jobs-");
            assertThat(pool(context, "jobs").snapshot().tasks().failed()).isOne();
            assertThat(output.getAll())
                    .containsOnlyOnce("the first sweep fails")
                    .contains("'Jobs.sweep'");
        });
    }

    @Test
    void aTriggeredTaskKeepsItsPlaceAndSurvivesFailures() {
        application.withPropertyValues("weir.pools.jobs.queue-capacity=1").run(context -> {
            var scheduler = context.getBean("jobs", TaskScheduler.class);
            var runs = new AtomicInteger();
            var crowdedOut = new AtomicInteger();
            ScheduledFuture<?> future = scheduler.schedule(
                    () -> {
                        runs.incrementAndGet();
                        try {
                            while (true) {
                                scheduler.schedule(() -> {}, Instant.now().plusSeconds(3600));
                            }
                        } catch (TaskRejectedException full) {
                            crowdedOut.incrementAndGet();
                            throw full;
                        }
                    },
                    history -> runs.get() < 3 ? Instant.now() : null);

            future.get(10, SECONDS);
            assertThat(crowdedOut).hasValue(3);
            assertThat(pool(context, "jobs").snapshot().tasks().failed()).isEqualTo(3);
        });
    }

    static class LazyJobs {
        final CompletableFuture<String> rate = new CompletableFuture<>();
        final CompletableFuture<String> delay = new CompletableFuture<>();
        final CompletableFuture<String> cron = new CompletableFuture<>();

        @Scheduled(fixedRate = 60_000, scheduler = "${jobs.pool}")
        void atARate() {
            rate.complete(String.valueOf(MDC.get("request")));
        }

        @Scheduled(fixedDelay = 60_000, scheduler = "${jobs.pool}")
        void withADelay() {
            delay.complete(String.valueOf(MDC.get("request")));
        }

        @Scheduled(cron = "* * * * * *", scheduler = "${jobs.pool}")
        void byCron() {
            cron.complete(String.valueOf(MDC.get("request")));
        }
    }

    @EnableScheduling
    static class Enabled {}

    @ParameterizedTest
    @ValueSource(strings = {"jobs", "own"})
    void aLazyBeanCarriesNothingOfTheRequestThatFirstUsedIt(String poolName) {
        application
                .withPropertyValues("jobs.pool=" + poolName)
                .with(scheduledPoolBean("own"))
                .withBean(Enabled.class)
                .withBean(LazyJobs.class, LazyJobs::new, bean -> bean.setLazyInit(true))
                .run(context -> {
                    LazyJobs jobs;
                    MDC.put("request", "42");
                    try {
                        jobs = context.getBean(LazyJobs.class);
                    } finally {
                        MDC.clear();
                    }

                    assertThat(List.of(jobs.rate, jobs.delay, jobs.cron))
                            .allSatisfy(
                                    seen -> assertThat(seen.get(10, SECONDS)).isEqualTo("null"));
                });
    }

    @Test
    void aTriggerIsToldOfTheLastRun() {
        application.run(context -> {
            Instant due = Instant.now().plusMillis(20);
            List<Instant> told = new CopyOnWriteArrayList<>();
            Trigger once = history -> {
                if (history.lastCompletion() == null) {
                    return due;
                }
                told.addAll(List.of(
                        history.lastScheduledExecution(), history.lastActualExecution(), history.lastCompletion()));
                return null;
            };

            context.getBean("jobs", TaskScheduler.class)
                    .schedule(() -> {}, once)
                    .get(10, SECONDS);

            assertThat(told).hasSize(3).startsWith(due).isSorted();
        });
    }

    @Test
    void takesTimesInThePastAndTheFarFuture() {
        application.run(context -> {
            var scheduler = context.getBean("jobs", TaskScheduler.class);
            ScheduledFuture<?> never = scheduler.schedule(() -> {}, Instant.MAX);

            scheduler.schedule(() -> {}, Instant.EPOCH).get(10, SECONDS);
            assertThat((Object) scheduler.schedule(() -> {}, history -> null)).isNull();
            assertThat(never.cancel(false)).isTrue();
        });
    }

    @Test
    void onlyAScheduledPoolIsAScheduler() {
        application.withPropertyValues("weir.pools.plain.max-size=1").run(context -> {
            assertThat(context.getBeanNamesForType(ScheduledExecutorService.class))
                    .containsExactly("jobs");
            assertThat(context.getBeanNamesForType(TaskScheduler.class)).containsExactly("jobs");
        });
    }
}
