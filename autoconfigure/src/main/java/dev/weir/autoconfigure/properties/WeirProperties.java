package dev.weir.autoconfigure.properties;

import dev.weir.Growth;
import dev.weir.PoolType;
import dev.weir.RejectionPolicy;
import dev.weir.ThreadKind;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Describes the keys to IDEs, which complete those of a map's values from a class. Nothing is bound to it: {@link
 * WeirSettings} is what the application reads.
 *
 * @param pools Thread pools, by name. Each is a bean of that name.
 * @param defaults Keys for every pool that does not set them itself.
 * @param defaultPool Pool that runs plain @Async methods and Spring MVC's asynchronous requests.
 * @param shutdownTimeout How long all pools together may take to finish their tasks at shutdown.
 */
@ConfigurationProperties("weir")
record WeirProperties(
        Map<String, Pool> pools,
        Pool defaults,
        String defaultPool,
        @DefaultValue("20s") Duration shutdownTimeout) {

    /**
     * One pool's keys.
     *
     * @param type Kind of pool.
     * @param threads What tasks run on. Virtual threads need JDK 21.
     * @param coreSize Threads that stay when idle: a number, or a CPU formula such as N+1. Defaults to max-size if that is set, else the CPU count.
     * @param maxSize Most tasks that run at once: a number, or a CPU formula such as 2N. Defaults to core-size.
     * @param keepAlive Idle time after which a thread above the core size ends.
     * @param queueCapacity Most tasks that wait. 0 is direct hand-off.
     * @param rejectionPolicy What a full pool does with one more task.
     * @param blockTimeout How long the block policy waits for a place.
     * @param growth Whether the queue or the threads fill first.
     * @param allowCoreThreadTimeout Whether core threads also end when idle.
     * @param prestart Whether core threads start before there is work for them.
     * @param threadNamePrefix What thread names start with. Defaults to the pool's name and a hyphen.
     * @param queueTimeout Wait after which a task expires instead of starting.
     * @param runTimeout Run time after which a task's future fails and the task is interrupted.
     * @param stopPeriodicOnFailure Whether a failure ends a periodic task.
     * @param downAfterStall How long a stall lasts before health is DOWN.
     * @param rejectionHandler Name of a RejectionHandler bean that decides in place of the policy.
     * @param threadFactory Name of a ThreadFactory bean that makes the workers.
     * @param propagateContext Whether tasks get the login and Micrometer's registered context of the code that submits them.
     * @param taskDecorators Names of TaskDecorator beans, outermost first; or all, or none.
     */
    record Pool(
            @DefaultValue("standard") PoolType type,
            @DefaultValue("platform") ThreadKind threads,
            String coreSize,
            String maxSize,
            @DefaultValue("60s") Duration keepAlive,
            @DefaultValue("1000") int queueCapacity,
            @DefaultValue("abort") RejectionPolicy rejectionPolicy,
            @DefaultValue("30s") Duration blockTimeout,
            @DefaultValue("queue-first") Growth growth,
            @DefaultValue("false") boolean allowCoreThreadTimeout,
            @DefaultValue("false") boolean prestart,
            String threadNamePrefix,
            Duration queueTimeout,
            Duration runTimeout,
            @DefaultValue("false") boolean stopPeriodicOnFailure,
            Duration downAfterStall,
            String rejectionHandler,
            String threadFactory,
            Boolean propagateContext,
            List<String> taskDecorators) {}
}
