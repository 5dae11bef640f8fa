package dev.weir.autoconfigure.context;

import static dev.weir.autoconfigure.Applications.eventually;
import static dev.weir.autoconfigure.Applications.occupy;
import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.tasksAtRest;
import static dev.weir.autoconfigure.Applications.withWeir;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.security.scheduling.DelegatingSecurityContextTaskScheduler;
import org.springframework.security.task.DelegatingSecurityContextAsyncTaskExecutor;

/** Spring Security's wrappers of Spring's own interfaces, around a pool's bean. */
@ExtendWith(Users.class)
class SecurityAdaptersTest {

    @Test
    void aTaskExecutorCarriesTheLoginAndItsFuturesEndAsTheyAreCounted() {
        withWeir("pools.a.max-size=1").run(context -> {
            var executor =
                    new DelegatingSecurityContextAsyncTaskExecutor(context.getBean("a", AsyncTaskExecutor.class));

            assertThat(Users.call("ann", () -> executor.submit(Seen::now).get()).login())
                    .isEqualTo("ann");
            assertThatThrownBy(executor.submit(() -> List.of().get(0))::get)
                    .hasCauseInstanceOf(IndexOutOfBoundsException.class);
            occupy(pool(context, "a"));
            executor.submit(Seen::now).cancel(false);
            Future<Seen> queued = executor.submit(Seen::now);
            var before = pool(context, "a").snapshot().tasks();
            pool(context, "a").shutdownNow();

            assertThatThrownBy(queued::get).hasCauseInstanceOf(RejectedExecutionException.class);
            assertThat(List.of(before.succeeded(), before.failed(), before.cancelled()))
                    .containsOnly(1L);
            assertThat(tasksAtRest(pool(context, "a")).count(Outcome.ABANDONED)).isEqualTo(1);
        });
    }

    @Test
    void aTaskSchedulerGivesEachRunTheLoginAndItsFailuresAreCounted() {
        withWeir("pools.jobs.type=scheduled").run(context -> {
            var scheduler = new DelegatingSecurityContextTaskScheduler(context.getBean("jobs", TaskScheduler.class));
            var sightings = new Sightings();
            Runnable job = () -> {
                throw new IllegalStateException(sightings.record("run"));
            };

            Future<?> periodic = Users.call("ann", () -> scheduler.scheduleWithFixedDelay(job, Duration.ofMillis(1)));
            eventually(() -> pool(context, "jobs").snapshot().tasks().failed() >= 2);

            assertThat(periodic.cancel(false)).isTrue();
            assertThat(sightings.await("run")).isEqualTo(new Seen(null, "ann", null, null));
        });
    }
}
