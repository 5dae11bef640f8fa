package dev.weir;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The setters that building a pool and reconfiguring one share. Values are checked together at the end, so their order
 * does not matter.
 *
 * @param <B> the builder's own type
 */
public abstract sealed class SettingsBuilder<B> permits PoolBuilder, PoolSettings.Builder {

    private final Map<PoolSetting, @Nullable Object> values = new EnumMap<>(PoolSetting.class);

    private final List<Map.Entry<String, UnaryOperator<TaskRule>>> ruleChanges = new ArrayList<>();

    SettingsBuilder() {}

    /**
     * Sets the kind of pool. Default: standard.
     *
     * @param type the kind of pool
     * @return this builder
     */
    public B type(PoolType type) {
        return set(PoolSetting.TYPE, type);
    }

    /**
     * Sets what tasks run on. Default: platform threads.
     *
     * @param threads the kind of thread; virtual ones need JDK 21
     * @return this builder
     */
    public B threads(ThreadKind threads) {
        return set(PoolSetting.THREADS, threads);
    }

    /**
     * Sets how many threads stay when idle. Default: the maximum size if that is set, else the CPU count.
     *
     * @param coreSize from 0 to the maximum size
     * @return this builder
     */
    public B coreSize(int coreSize) {
        return set(PoolSetting.CORE_SIZE, coreSize);
    }

    /**
     * Sets the most tasks that run at once. Default: the core size, and at least 1.
     *
     * @param maxSize from 1 to 10,000, or to 1,000,000 virtual threads
     * @return this builder
     */
    public B maxSize(int maxSize) {
        return set(PoolSetting.MAX_SIZE, maxSize);
    }

    /**
     * Sets the idle time after which a thread above the core size ends. Default: 60 seconds.
     *
     * @param keepAlive 0 or more; above 0 if core threads time out
     * @return this builder
     */
    public B keepAlive(Duration keepAlive) {
        return set(PoolSetting.KEEP_ALIVE, keepAlive);
    }

    /**
     * Sets the most tasks that wait; 0 is direct hand-off. Default: 1000.
     *
     * @param queueCapacity from 0 to 10,000,000
     * @return this builder
     */
    public B queueCapacity(int queueCapacity) {
        return set(PoolSetting.QUEUE_CAPACITY, queueCapacity);
    }

    /**
     * Sets what a full pool does with one more task. Default: abort.
     *
     * @param rejectionPolicy the policy
     * @return this builder
     */
    public B rejectionPolicy(RejectionPolicy rejectionPolicy) {
        return set(PoolSetting.REJECTION_POLICY, rejectionPolicy);
    }

    /**
     * Sets how long {@link RejectionPolicy#BLOCK} waits. Default: 30 seconds.
     *
     * @param blockTimeout above 0
     * @return this builder
     */
    public B blockTimeout(Duration blockTimeout) {
        return set(PoolSetting.BLOCK_TIMEOUT, blockTimeout);
    }

    /**
     * Sets whether the queue or the threads fill first. Default: the queue.
     *
     * @param growth the order
     * @return this builder
     */
    public B growth(Growth growth) {
        return set(PoolSetting.GROWTH, growth);
    }

    /**
     * Sets whether core threads also end when idle. Default: no.
     *
     * @param allowCoreThreadTimeout true to let them end
     * @return this builder
     */
    public B allowCoreThreadTimeout(boolean allowCoreThreadTimeout) {
        return set(PoolSetting.ALLOW_CORE_THREAD_TIMEOUT, allowCoreThreadTimeout);
    }

    /**
     * Sets whether core threads start before there is work for them. Default: no.
     *
     * @param prestart true to start them at once
     * @return this builder
     */
    public B prestart(boolean prestart) {
        return set(PoolSetting.PRESTART, prestart);
    }

    /**
     * Sets what thread names start with. Default: the pool's name and a hyphen.
     *
     * @param threadNamePrefix visible text on one line
     * @return this builder
     */
    public B threadNamePrefix(String threadNamePrefix) {
        return set(PoolSetting.THREAD_NAME_PREFIX, threadNamePrefix);
    }

    /**
     * Sets the wait after which a task expires instead of starting. Default: none.
     *
     * @param queueTimeout above 0, or null for none
     * @return this builder
     */
    public B queueTimeout(@Nullable Duration queueTimeout) {
        return set(PoolSetting.QUEUE_TIMEOUT, queueTimeout);
    }

    /**
     * Sets the run time after which a task's future fails and the task is interrupted. Default: none.
     *
     * @param runTimeout above 0, or null for none
     * @return this builder
     */
    public B runTimeout(@Nullable Duration runTimeout) {
        return set(PoolSetting.RUN_TIMEOUT, runTimeout);
    }

    /**
     * Sets the deadline that each task or call gets at its submission, unless it inherits an earlier one. A change applies
     * to later submissions. Default: none.
     *
     * @param deadline above 0, or null for none
     * @return this builder
     */
    public B deadline(@Nullable Duration deadline) {
        return set(PoolSetting.DEADLINE, deadline);
    }

    /**
     * Sets whether tasks and calls obey the deadline of the code that submits them. Default: no.
     *
     * @param inheritDeadline true only if their work is of no use once that deadline has passed
     * @return this builder
     */
    public B inheritDeadline(boolean inheritDeadline) {
        return set(PoolSetting.INHERIT_DEADLINE, inheritDeadline);
    }

    /**
     * Sets whether a failure ends a periodic task, as in the JDK. Default: no.
     *
     * @param stopPeriodicOnFailure true to end it
     * @return this builder
     */
    public B stopPeriodicOnFailure(boolean stopPeriodicOnFailure) {
        return set(PoolSetting.STOP_PERIODIC_ON_FAILURE, stopPeriodicOnFailure);
    }

    /**
     * Sets how long a stall lasts before {@link PoolSnapshot#isDown} says so. Default: for ever.
     *
     * @param downAfterStall above 0, or null for never
     * @return this builder
     */
    public B downAfterStall(@Nullable Duration downAfterStall) {
        return set(PoolSetting.DOWN_AFTER_STALL, downAfterStall);
    }

    /**
     * Sets whether a deadlock among the pool's tasks is ended, or only reported. Default: it is ended.
     *
     * @param deadlockRescue false to only report it
     * @return this builder
     */
    public B deadlockRescue(boolean deadlockRescue) {
        return set(PoolSetting.DEADLOCK_RESCUE, deadlockRescue);
    }

    /**
     * Sets whether the pool finds its own thread limit: the fewest threads that give full throughput. Default: no.
     *
     * @param adaptive true to use fewer threads than the maximum size when those finish as much
     * @return this builder
     */
    public B adaptive(boolean adaptive) {
        return set(PoolSetting.ADAPTIVE, adaptive);
    }

    /**
     * Sets whether tasks are queued but not started. Running tasks go on, and a shutdown ends the pause. Default: no.
     *
     * @param paused true to pause, false to resume
     * @return this builder
     */
    public B paused(boolean paused) {
        return set(PoolSetting.PAUSED, paused);
    }

    /**
     * Sets the run time after which a task raises a finding. Default: none.
     *
     * @param slowTaskAfter above 0, or null for none
     * @return this builder
     */
    public B slowTaskAfter(@Nullable Duration slowTaskAfter) {
        return set(PoolSetting.SLOW_TASK_AFTER, slowTaskAfter);
    }

    /**
     * Sets where a task's group comes from when no view names one. Default: {@code none}.
     *
     * @param fairBy {@code none}, {@code task-name}, {@code user} for the {@link CurrentUser}, or {@code mdc:<key>}
     * @return this builder
     */
    public B fairBy(String fairBy) {
        return set(PoolSetting.FAIR_BY, fairBy);
    }

    /**
     * Limits how many tasks one group may run at once. Tasks with no group are not limited. Default: none.
     *
     * @param maxActive 1 or more, or null for none
     * @return this builder
     */
    public B maxActivePerGroup(@Nullable Integer maxActive) {
        return set(PoolSetting.MAX_ACTIVE_PER_GROUP, maxActive);
    }

    /**
     * Sets the priority of the tasks with one name. Other names keep their rules.
     *
     * @param taskName as in the statistics
     * @param priority or null for none
     * @return this builder
     */
    public B taskPriority(String taskName, @Nullable Priority priority) {
        return changeRule(taskName, rule -> new TaskRule(priority, rule.maxActive()));
    }

    /**
     * Limits the threads that the tasks with one name hold at once. Other names keep their rules.
     *
     * @param taskName as in the statistics
     * @param maxActive 1 or more, or null for no limit
     * @return this builder
     */
    public B taskMaxActive(String taskName, @Nullable Integer maxActive) {
        return changeRule(taskName, rule -> new TaskRule(rule.priority(), maxActive));
    }

    private B changeRule(String taskName, UnaryOperator<TaskRule> change) {
        ruleChanges.add(Map.entry(taskName, change));
        return self();
    }

    /**
     * Sets any key.
     *
     * @param setting the key
     * @param value of its {@linkplain PoolSetting#valueType type}; null only if it is {@linkplain
     *     PoolSetting#isOptional optional}
     * @return this builder
     */
    public B set(PoolSetting setting, @Nullable Object value) {
        values.put(setting, value);
        return self();
    }

    /**
     * Sets one key as other settings have it. A size that they leave unset becomes unset.
     *
     * @param setting the key
     * @param from the settings to copy it from
     * @return this builder
     */
    public B copy(PoolSetting setting, PoolSettings from) {
        return set(setting, SettingsResolver.givenValue(setting, from));
    }

    /**
     * Sets every key that applies to such a pool.
     *
     * @param settings the values to copy
     * @return this builder
     */
    public B settings(PoolSettings settings) {
        for (PoolSetting setting : PoolSetting.values()) {
            if (setting.appliesTo(settings.type(), settings.threads())) {
                copy(setting, settings);
            }
        }

        return self();
    }

    abstract B self();

    /** {@code rules} are those in force, which changes to single names go on top of. */
    @SuppressWarnings("unchecked")
    Map<PoolSetting, @Nullable Object> values(Map<String, TaskRule> rules) {
        Map<PoolSetting, @Nullable Object> all = new EnumMap<>(values);
        if (!ruleChanges.isEmpty() && all.getOrDefault(PoolSetting.TASKS, rules) instanceof Map<?, ?> before) {
            Map<String, TaskRule> after = new HashMap<>((Map<String, TaskRule>) before);
            ruleChanges.forEach(change -> after.put(
                    change.getKey(), change.getValue().apply(after.getOrDefault(change.getKey(), TaskRule.NONE))));
            all.put(PoolSetting.TASKS, after);
        }
        return all;
    }
}
