package dev.weir.autoconfigure.properties;

import dev.weir.Growth;
import dev.weir.PoolType;
import dev.weir.RejectionPolicy;
import dev.weir.TaskRule;
import dev.weir.ThreadKind;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The properties under {@code weir}, as they were given. {@link WeirSettings} has the pools with the defaults applied.
 *
 * @param enabled Whether Weir's auto-configuration applies. Without it no pool is a bean.
 * @param pools Thread pools, by name. Each is a bean of that name.
 * @param defaults Keys for every pool that does not set them itself.
 * @param defaultPool Pool that runs plain @Async methods and Spring MVC's asynchronous requests.
 * @param shutdownTimeout How long all pools together may take to finish their tasks at shutdown.
 */
@ConfigurationProperties("weir")
public record WeirProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue Map<String, Pool> pools,
        @DefaultValue Pool defaults,
        @Nullable String defaultPool,
        @DefaultValue("20s") Duration shutdownTimeout,
        @DefaultValue Endpoint endpoint) {

    /**
     * The actuator endpoint's keys.
     *
     * @param showDetails Whether the endpoint and the dashboard show stack frames and exception messages, which can hold private data.
     * @param mdcKeys MDC keys whose values the endpoint and the dashboard may show.
     */
    public record Endpoint(
            @DefaultValue("false") boolean showDetails,
            @DefaultValue List<String> mdcKeys) {}

    /**
     * One pool's keys. Those that are not set are null.
     *
     * @param type Kind of pool. Defaults to standard.
     * @param threads What tasks run on. Virtual threads need JDK 21. Defaults to platform.
     * @param coreSize Threads that stay when idle: a number, or a CPU formula such as N+1. Defaults to max-size if that is set, else the CPU count.
     * @param maxSize Most tasks that run at once: a number, or a CPU formula such as 2N. Defaults to core-size.
     * @param keepAlive Idle time after which a thread above the core size ends. Defaults to 60s.
     * @param queueCapacity Most tasks that wait. 0 is direct hand-off. Defaults to 1000, and to 100000 in a scheduled pool.
     * @param rejectionPolicy What a full pool does with one more task. Defaults to abort.
     * @param blockTimeout How long the block policy waits for a slot. Defaults to 30s.
     * @param growth Whether the queue or the threads fill first. Defaults to queue-first.
     * @param allowCoreThreadTimeout Whether core threads also end when idle. Defaults to false.
     * @param prestart Whether core threads start before there is work for them. Defaults to false.
     * @param threadNamePrefix What thread names start with. Defaults to the pool's name and a hyphen.
     * @param queueTimeout Wait after which a task expires instead of starting.
     * @param runTimeout Run time after which a task's future fails and the task is interrupted.
     * @param deadline Time from its submission within which a task, call or request has to end.
     * @param inheritDeadline Whether tasks and calls obey the deadline of the code that submits them. Not allowed in the defaults. Defaults to false.
     * @param stopPeriodicOnFailure Whether a failure ends a periodic task. Defaults to false.
     * @param downAfterStall How long a stall lasts before health is DOWN.
     * @param deadlockRescue Whether a deadlock among the tasks is ended, or only reported. Defaults to true.
     * @param fairBy Where a task's group comes from when the code names none: none, task-name, user or mdc: and a key. Defaults to none.
     * @param maxActivePerGroup Most tasks that one group runs at once: a number, or a CPU formula such as 2N.
     * @param tasks A priority and a max-active for each task name.
     * @param adaptive Whether the pool finds its own thread limit, at or below max-size. Defaults to false.
     * @param paused Whether tasks are queued but not started. Defaults to false.
     * @param slowTaskAfter Run time after which a task raises a finding.
     * @param rejectionHandler Name of a RejectionHandler bean that decides in place of the policy.
     * @param threadFactory Name of a ThreadFactory bean that makes the workers.
     * @param propagateContext Whether tasks get the login and Micrometer's registered context of the code that submits them.
     * @param taskDecorators Names of TaskDecorator beans, outermost first; or all, or none.
     * @param expectedExceptions Exception classes, with their subclasses, that count as failed but are logged at DEBUG and raise no finding.
     * @param requests Path patterns. Spring MVC's matching requests run under the pool's limit, on their own threads.
     */
    public record Pool(
            @Nullable PoolType type,
            @Nullable ThreadKind threads,
            @Nullable String coreSize,
            @Nullable String maxSize,
            @Nullable Duration keepAlive,
            @Nullable Integer queueCapacity,
            @Nullable RejectionPolicy rejectionPolicy,
            @Nullable Duration blockTimeout,
            @Nullable Growth growth,
            @Nullable Boolean allowCoreThreadTimeout,
            @Nullable Boolean prestart,
            @Nullable String threadNamePrefix,
            @Nullable Duration queueTimeout,
            @Nullable Duration runTimeout,
            @Nullable Duration deadline,
            @Nullable Boolean inheritDeadline,
            @Nullable Boolean stopPeriodicOnFailure,
            @Nullable Duration downAfterStall,
            @Nullable Boolean deadlockRescue,
            @Nullable String fairBy,
            @Nullable String maxActivePerGroup,
            @Nullable Map<String, TaskRule> tasks,
            @Nullable Boolean adaptive,
            @Nullable Boolean paused,
            @Nullable Duration slowTaskAfter,
            @Nullable String rejectionHandler,
            @Nullable String threadFactory,
            @Nullable Boolean propagateContext,
            @Nullable List<String> taskDecorators,
            @Nullable List<String> expectedExceptions,
            @Nullable List<String> requests) {}
}
