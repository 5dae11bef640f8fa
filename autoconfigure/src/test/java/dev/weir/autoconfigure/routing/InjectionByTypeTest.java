package dev.weir.autoconfigure.routing;

import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.withWeir;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.kafka.retrytopic.RetryTopicSchedulerWrapper;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** A framework that takes whatever executor there is does not get a pool. */
class InjectionByTypeTest {

    static class Points {
        @Autowired
        Map<String, AsyncTaskExecutor> byName;

        @Autowired
        List<Executor> all;

        @Autowired
        ObjectProvider<TaskScheduler> provider;

        @Autowired
        Optional<TaskScheduler> optional;

        @Autowired(required = false)
        TaskScheduler ifAny;
    }

    @AutoConfiguration
    static class Framework {
        @Autowired
        Map<String, AsyncTaskExecutor> byName;

        @Autowired
        ObjectProvider<TaskScheduler> provider;

        @Autowired(required = false)
        TaskScheduler ifAny;

        @Autowired
        @Qualifier("jobs")
        ObjectProvider<Executor> named;

        @Autowired
        List<ManagedExecutor> pools;

        @Autowired
        @Lazy
        ScheduledExecutorService required;
    }

    @Test
    void anAutoConfigurationGetsAPoolOnlyIfItAsksForOneOrCannotStartWithout() {
        withWeir("pools.jobs.type=scheduled").withBean(Framework.class).run(context -> {
            Framework framework = context.getBean(Framework.class);

            assertThat(framework.byName).containsOnlyKeys("applicationTaskExecutor");
            assertThat(framework.provider.getIfUnique()).isNull();
            assertThat(framework.provider.orderedStream()).isEmpty();
            assertThat(framework.ifAny).isNull();
            assertThat(framework.named.getIfAvailable()).isSameAs(pool(context, "jobs"));
            assertThat(framework.pools).containsExactly(pool(context, "jobs"));
            assertThat(framework.required.isShutdown()).isFalse();
        });
    }

    @Test
    void theApplicationsOwnClassesSeeEveryPool() {
        withWeir("pools.jobs.type=scheduled").withBean(Points.class).run(context -> {
            Points own = context.getBean(Points.class);
            var jobs = context.getBean("jobs", TaskScheduler.class);

            assertThat(own.byName).containsKey("jobs");
            assertThat(own.all).contains(pool(context, "jobs"));
            assertThat(List.of(own.provider.getObject(), own.optional.orElseThrow(), own.ifAny))
                    .containsOnly(jobs);
        });
    }

    @Test
    void kafkaGetsASchedulerOfItsOwnOnlyWhereItWouldTakeAPoolThatHasNoRole() {
        var kafka = AutoConfigurations.of(KafkaRetryAutoConfiguration.class);

        withWeir("pools.jobs.type=scheduled")
                .withConfiguration(kafka)
                .run(context -> assertThat(context).hasSingleBean(RetryTopicSchedulerWrapper.class));
        withWeir("pools.jobs.type=scheduled")
                .withConfiguration(kafka)
                .withBean(ThreadPoolTaskScheduler.class)
                .run(context -> assertThat(context).doesNotHaveBean(RetryTopicSchedulerWrapper.class));
        withWeir("pools.taskScheduler.type=scheduled")
                .withConfiguration(kafka)
                .run(context -> assertThat(context).doesNotHaveBean(RetryTopicSchedulerWrapper.class));
    }
}
