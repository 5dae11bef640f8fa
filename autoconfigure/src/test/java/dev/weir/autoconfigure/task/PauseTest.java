package dev.weir.autoconfigure.task;

import static dev.weir.autoconfigure.Applications.await;
import static dev.weir.autoconfigure.Applications.eventually;
import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.scheduledPoolBean;
import static dev.weir.autoconfigure.Applications.withWeir;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

/** A stopped or paused context starts no scheduled task, as on Spring's own scheduler. */
@ExtendWith(OutputCaptureExtension.class)
class PauseTest {

    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    private final ApplicationContextRunner application =
            withWeir("pools.jobs.type=scheduled", "pools.jobs.max-size=1", "pools.jobs.stop-periodic-on-failure=true");

    @EnableScheduling
    static class Jobs {
        final AtomicInteger runs = new AtomicInteger();

        @Scheduled(fixedDelay = 1, scheduler = "${jobs.pool}")
        void tick() {
            runs.incrementAndGet();
        }
    }

    @ParameterizedTest
    @CsvSource({"jobs, stop", "jobs, pause", "own, stop"})
    void aScheduledMethodRestsUntilTheRestartAndHoldsNoThread(String poolName, String how, CapturedOutput output) {
        application
                .withPropertyValues("jobs.pool=" + poolName)
                .with(scheduledPoolBean("own"))
                .withBean(Jobs.class)
                .run(context -> {
                    AtomicInteger runs = context.getBean(Jobs.class).runs;
                    for (int round = 0; round < 3; round++) {
                        if (how.equals("stop")) {
                            context.stop();
                        } else {
                            context.pause();
                        }
                        int atStop = runs.get();
                        eventually(pool(context, poolName)::isQuiet);
                        assertThat(runs).hasValue(atStop);

                        context.restart();
                        eventually(() -> runs.get() > atStop + 1);
                    }
                    assertThat(output).doesNotContain("WARN", "ERROR");
                });
    }

    @Test
    void aStopWaitsForARunningTask() {
        application.run(context -> {
            var started = new CountDownLatch(1);
            var release = new CountDownLatch(1);
            context.getBean("jobs", TaskScheduler.class)
                    .schedule(
                            () -> {
                                started.countDown();
                                await(release);
                            },
                            Instant.now());
            await(started);
            var stopped = new CountDownLatch(1);

            context.getBean(SchedulerLifecycle.class).stop(stopped::countDown);

            assertThat(stopped.getCount()).isOne();
            release.countDown();
            await(stopped);
        });
    }

    @Test
    void aTaskThatFellDueRunsAtTheRestartWithItsOwnTenant() {
        TaskDecorator tenants = task -> {
            String tenant = TENANT.get();
            return () -> {
                TENANT.set(tenant);
                try {
                    task.run();
                } finally {
                    TENANT.remove();
                }
            };
        };
        application.withBean(TaskDecorator.class, () -> tenants).run(context -> {
            var scheduler = context.getBean("jobs", TaskScheduler.class);
            List<String> seen = new CopyOnWriteArrayList<>();
            context.stop();
            TENANT.set("acme");
            List<Future<?>> futures = List.of(
                    scheduler.schedule(() -> seen.add("once " + TENANT.get()), Instant.now()),
                    scheduler.schedule(
                            () -> seen.add("cron " + TENANT.get()),
                            history -> history.lastCompletion() == null ? Instant.now() : null));
            TENANT.remove();
            eventually(pool(context, "jobs")::isQuiet);
            assertThat(seen).isEmpty();
            assertThat(futures).noneMatch(Future::isDone);

            context.start();

            assertThat(futures).allSatisfy(future -> future.get(10, SECONDS));
            assertThat(seen).containsExactlyInAnyOrder("once acme", "cron acme");
        });
    }

    @Test
    void aTaskThatIsCancelledDuringThePauseStaysCancelled() {
        application.run(context -> {
            var runs = new AtomicInteger();
            context.stop();
            Future<?> future =
                    context.getBean("jobs", TaskScheduler.class).schedule(runs::incrementAndGet, Instant.now());
            eventually(pool(context, "jobs")::isQuiet);

            assertThat(future.cancel(false)).isTrue();
            context.start();
            context.close();

            assertThat(future).isCancelled();
            assertThat(runs).hasValue(0);
        });
    }

    @Test
    void closingAStoppedContextRunsADelayedTaskButNoPeriodicOne() {
        application.run(context -> {
            var scheduler = context.getBean("jobs", TaskScheduler.class);
            List<String> ran = new CopyOnWriteArrayList<>();
            context.stop();
            scheduler.schedule(() -> ran.add("delayed"), Instant.now());
            Future<?> periodic = scheduler.scheduleAtFixedRate(() -> ran.add("periodic"), Duration.ofMillis(1));
            eventually(pool(context, "jobs")::isQuiet);

            context.close();

            assertThat(ran).containsExactly("delayed");
            assertThat(periodic).isCancelled();
        });
    }
}
