package dev.weir.autoconfigure.context;

import static dev.weir.autoconfigure.Applications.withWeir;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.tracing.Tracer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.scheduling.support.PeriodicTrigger;

/** Periodic runs see on Weir what they see on {@code ThreadPoolTaskScheduler}: only what decorators give them. */
@ExtendWith(Users.class)
class SchedulerDifferentialTest {

    private static final String[] SCHEDULER = {"pools.jobs.type=scheduled", "pools.jobs.max-size=1"};
    private static final Duration PERIOD = Duration.ofMillis(1);
    private static final List<BiFunction<TaskScheduler, Runnable, Future<?>>> PERIODIC = List.of(
            (scheduler, task) -> scheduler.scheduleAtFixedRate(task, PERIOD),
            (scheduler, task) -> scheduler.scheduleWithFixedDelay(task, PERIOD),
            (scheduler, task) -> scheduler.schedule(task, new PeriodicTrigger(PERIOD)));

    @ParameterizedTest
    @EnumSource
    void aPeriodicRunHasOnlyWhatDecoratorsCarry(Carrying carrying) throws InterruptedException {
        var spring = new ThreadPoolTaskScheduler();
        if (carrying.hasDecorator()) {
            spring.setTaskDecorator(carrying.decorator());
        }
        spring.initialize();
        List<Seen> onSpring = threeRunsOfEachKind(spring);
        spring.shutdown();

        carrying.application(SCHEDULER)
                .run(context -> assertThat(threeRunsOfEachKind(context.getBean("jobs", TaskScheduler.class)))
                        .isEqualTo(onSpring)
                        .containsOnly(carrying.hasDecorator() ? new Seen("ann", "ann", null, null) : Seen.NOTHING));
    }

    @ParameterizedTest
    @EnumSource
    void aOneShotScheduleIsAnOrdinaryTask(Carrying carrying) {
        carrying.application(SCHEDULER).run(context -> {
            var sightings = new Sightings();
            TaskScheduler scheduler = context.getBean("jobs", TaskScheduler.class);

            Users.as(
                    "ann",
                    () -> scheduler.schedule(
                            sightings.command("once"), Instant.now().plus(PERIOD)));

            assertThat(sightings.await("once")).isEqualTo(carrying.carried("ann"));
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"NO_IDENTITY", "PROPAGATE_CONTEXT"})
    void whatAPeriodicRunLeavesBehindDoesNotReachTheNext(Carrying carrying) {
        carrying.application(SCHEDULER).run(context -> {
            var runs = new LinkedBlockingQueue<Seen>();
            context.getBean("jobs", TaskScheduler.class)
                    .scheduleAtFixedRate(
                            () -> {
                                runs.add(Seen.now());
                                Users.logIn("system");
                                Users.TENANT.set("system");
                            },
                            PERIOD);

            assertThat(firstThree(runs)).containsOnly(Seen.NOTHING);
        });
    }

    @EnableScheduling
    static class WithLazyJob {

        @Bean
        @Lazy
        Job job() {
            return new Job();
        }
    }

    static class Job {

        final BlockingQueue<Seen> runs = new LinkedBlockingQueue<>();

        @Scheduled(fixedDelay = 1, scheduler = "jobs")
        void run() {
            runs.add(Seen.now());
        }
    }

    @Test
    void aLazyJobHasNothingOfTheRequestThatFirstTouchedIt() {
        withWeir(SCHEDULER)
                .withPropertyValues("weir.defaults.propagate-context=true")
                .withBean(Tracer.class, () -> Users.TRACER)
                .withUserConfiguration(WithLazyJob.class)
                .run(context -> {
                    Job job = Users.call("ann", () -> context.getBean(Job.class));

                    assertThat(firstThree(job.runs)).containsOnly(Seen.NOTHING);
                });
    }

    private static List<Seen> threeRunsOfEachKind(TaskScheduler scheduler) throws InterruptedException {
        List<Seen> seen = new ArrayList<>();
        for (var kind : PERIODIC) {
            var runs = new LinkedBlockingQueue<Seen>();
            Future<?> job = Users.call("ann", () -> kind.apply(scheduler, () -> runs.add(Seen.now())));
            seen.addAll(firstThree(runs));
            job.cancel(false);
        }
        return seen;
    }

    private static List<Seen> firstThree(BlockingQueue<Seen> runs) throws InterruptedException {
        return List.of(runs.poll(10, SECONDS), runs.poll(10, SECONDS), runs.poll(10, SECONDS));
    }
}
