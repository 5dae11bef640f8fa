package dev.weir.autoconfigure.beans;

import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.threadName;
import static dev.weir.autoconfigure.Applications.withWeir;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.scheduling.SchedulingTaskExecutor;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

/** A pool has the role that Spring gives to a bean of its name. */
class RoleNamesTest {

    @EnableAsync
    static class Mail {
        @Async
        public CompletableFuture<String> send() {
            return CompletableFuture.completedFuture(threadName());
        }
    }

    @EnableScheduling
    static class Sweeper {
        final CompletableFuture<String> thread = new CompletableFuture<>();

        @Scheduled(initialDelay = 0)
        void sweep() {
            thread.complete(threadName());
        }
    }

    record Unqualified(Executor executor) {}

    @ParameterizedTest
    @ValueSource(strings = {"taskExecutor", "applicationTaskExecutor"})
    void plainAsyncRunsOnThePoolAndBootsExecutorBacksOff(String name) {
        withWeir("pools." + name + ".max-size=1", "pools.other.max-size=1")
                .withUserConfiguration(Mail.class)
                .withBean(Unqualified.class)
                .run(context -> {
                    assertThat(context.getBean(Mail.class).send().get()).startsWith(name + "-");
                    assertThat(context.getBean(Unqualified.class).executor()).isSameAs(pool(context, name));
                    assertThat(context.getBeanNamesForType(Executor.class)).containsOnly(name, "other");
                });
    }

    @Test
    void plainScheduledRunsOnTaskSchedulerAndAsyncStaysOnBootsExecutor() {
        withWeir("pools.taskScheduler.type=scheduled", "pools.other.type=scheduled")
                .withUserConfiguration(Mail.class, Sweeper.class)
                .run(context -> {
                    assertThat(context.getBean(Sweeper.class).thread.get(10, TimeUnit.SECONDS))
                            .startsWith("taskScheduler-");
                    assertThat(context.getBean(Mail.class).send().get()).startsWith("task-");
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"taskExecutor", "applicationTaskExecutor"})
    void plainAsyncRunsOnThePoolBesideAScheduler(String name) {
        withWeir("pools." + name + ".max-size=1", "pools.taskScheduler.type=scheduled")
                .withUserConfiguration(Mail.class, Sweeper.class)
                .run(context ->
                        assertThat(context.getBean(Mail.class).send().get()).startsWith(name + "-"));
    }

    @Test
    void aPoolAsksListenerContainersForShortTasks() {
        withWeir("pools.applicationTaskExecutor.max-size=2", "pools.jobs.type=scheduled")
                .run(context -> assertThat(context.getBeansOfType(SchedulingTaskExecutor.class)
                                .values())
                        .hasSize(2)
                        .allMatch(SchedulingTaskExecutor::prefersShortLivedTasks));
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void onVirtualThreadsOnlyBootsExecutorTakesLongTasks() {
        withWeir("pools.applicationTaskExecutor.threads=virtual", "pools.jms.threads=virtual")
                .run(context -> assertThat(context.getBeansOfType(SchedulingTaskExecutor.class))
                        .hasSize(2)
                        .allSatisfy((name, pool) ->
                                assertThat(pool.prefersShortLivedTasks()).isEqualTo(name.equals("jms"))));
    }

    @Test
    void aTaskSchedulerThatCannotScheduleIsToldWhatItLacks() {
        withWeir("pools.taskScheduler.max-size=1")
                .withUserConfiguration(Sweeper.class)
                .run(context -> assertThat(context).getFailure().hasMessageContaining("give the pool type: scheduled"));
    }
}
