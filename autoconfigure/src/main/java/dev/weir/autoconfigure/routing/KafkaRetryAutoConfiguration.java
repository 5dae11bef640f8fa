package dev.weir.autoconfigure.routing;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.core.Ordered;
import org.springframework.kafka.retrytopic.RetryTopicSchedulerWrapper;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/**
 * Keeps the timers of Kafka's {@code @RetryableTopic} off a configured pool. Kafka looks up the only {@link TaskScheduler}
 * itself, so no injection point can hide the pool. This gives it the scheduler that it makes when it finds none.
 */
@AutoConfiguration
@AutoConfigureOrder(Ordered.LOWEST_PRECEDENCE)
@ConditionalOnClass(name = "org.springframework.kafka.retrytopic.RetryTopicSchedulerWrapper")
@ConditionalOnBean(ScheduledMethodRouting.class)
public final class KafkaRetryAutoConfiguration {

    /** Conditions do not see the configured pools, except one that is named {@code taskScheduler}. */
    @Bean
    @ConditionalOnMissingBean({TaskScheduler.class, RetryTopicSchedulerWrapper.class})
    RetryTopicSchedulerWrapper weirKafkaRetryScheduler() {
        return new RetryTopicSchedulerWrapper(new ThreadPoolTaskScheduler());
    }
}
