package dev.weir;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A pool's settings, checked and with defaults filled in. They are immutable. A key that does not {@linkplain
 * PoolSetting#appliesTo apply} to the pool has the value that best describes what the pool does.
 *
 * <p>Weir implements this interface, and later releases add methods to it.
 */
public interface PoolSettings {

    /** {@return the kind of pool} */
    default PoolType type() {
        return required(PoolSetting.TYPE);
    }

    /** {@return what tasks run on} */
    default ThreadKind threads() {
        return required(PoolSetting.THREADS);
    }

    /** {@return how many threads stay when idle} */
    default int coreSize() {
        return required(PoolSetting.CORE_SIZE);
    }

    /** {@return the most tasks that run at once} */
    default int maxSize() {
        return required(PoolSetting.MAX_SIZE);
    }

    /** {@return the idle time after which a thread above the core size ends} */
    default Duration keepAlive() {
        return required(PoolSetting.KEEP_ALIVE);
    }

    /** {@return the most tasks that wait} */
    default int queueCapacity() {
        return required(PoolSetting.QUEUE_CAPACITY);
    }

    /** {@return what a full pool does with one more task} */
    default RejectionPolicy rejectionPolicy() {
        return required(PoolSetting.REJECTION_POLICY);
    }

    /** {@return how long {@link RejectionPolicy#BLOCK} waits} */
    default Duration blockTimeout() {
        return required(PoolSetting.BLOCK_TIMEOUT);
    }

    /** {@return whether the queue or the threads fill first} */
    default Growth growth() {
        return required(PoolSetting.GROWTH);
    }

    /** {@return whether core threads also end when idle} */
    default boolean allowCoreThreadTimeout() {
        return required(PoolSetting.ALLOW_CORE_THREAD_TIMEOUT);
    }

    /** {@return whether core threads start before there is work for them} */
    default boolean prestart() {
        return required(PoolSetting.PRESTART);
    }

    /** {@return what thread names start with} */
    default String threadNamePrefix() {
        return required(PoolSetting.THREAD_NAME_PREFIX);
    }

    /** {@return the wait after which a task expires, or null} */
    default @Nullable Duration queueTimeout() {
        return (Duration) get(PoolSetting.QUEUE_TIMEOUT);
    }

    /** {@return the run time after which a task is interrupted, or null} */
    default @Nullable Duration runTimeout() {
        return (Duration) get(PoolSetting.RUN_TIMEOUT);
    }

    /** {@return the time from its submission within which a task has to end, or null} */
    default @Nullable Duration deadline() {
        return (Duration) get(PoolSetting.DEADLINE);
    }

    /** {@return whether tasks and calls obey the deadline of the code that submits them} */
    default boolean inheritDeadline() {
        return required(PoolSetting.INHERIT_DEADLINE);
    }

    /** {@return whether a failure ends a periodic task} */
    default boolean stopPeriodicOnFailure() {
        return required(PoolSetting.STOP_PERIODIC_ON_FAILURE);
    }

    /** {@return how long a stall lasts before the pool is down, or null} */
    default @Nullable Duration downAfterStall() {
        return (Duration) get(PoolSetting.DOWN_AFTER_STALL);
    }

    /** {@return whether a deadlock is ended, and not only reported} */
    default boolean deadlockRescue() {
        return required(PoolSetting.DEADLOCK_RESCUE);
    }

    /** {@return where a task's group comes from: {@code none}, {@code task-name}, {@code user} or {@code mdc:<key>}} */
    default String fairBy() {
        return required(PoolSetting.FAIR_BY);
    }

    /** {@return how many tasks one group may run at once; null for no limit} */
    default @Nullable Integer maxActivePerGroup() {
        return (Integer) get(PoolSetting.MAX_ACTIVE_PER_GROUP);
    }

    /** {@return the rules for task names, sorted by name} */
    default Map<String, TaskRule> tasks() {
        return required(PoolSetting.TASKS);
    }

    /** {@return whether the pool finds its own thread limit, from 1 to {@link #maxSize}} */
    default boolean adaptive() {
        return required(PoolSetting.ADAPTIVE);
    }

    /** {@return whether tasks are queued but not started} */
    default boolean paused() {
        return required(PoolSetting.PAUSED);
    }

    /** {@return the run time after which a task raises a finding, or null} */
    default @Nullable Duration slowTaskAfter() {
        return (Duration) get(PoolSetting.SLOW_TASK_AFTER);
    }

    /** {@return which of the core size and the maximum size were left unset, and so follow the other or the CPU count} */
    Set<PoolSetting> unsetSizes();

    /**
     * Reads any key.
     *
     * @param setting the key
     * @return its value, which is null if there is no limit
     */
    @Nullable
    Object get(PoolSetting setting);

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Each value has its key's type.
    private <T> T required(PoolSetting setting) {
        return (T) Objects.requireNonNull(get(setting));
    }

    /**
     * Works out the settings of a new pool, without building one.
     *
     * @param pool the pool's name
     * @param values sets the keys, on the calling thread
     * @return the settings
     * @throws InvalidSettingException if building the pool would
     */
    static PoolSettings of(String pool, Consumer<? super Builder> values) {
        var builder = new Builder();
        values.accept(builder);
        return SettingsResolver.forNewPool(pool, builder.values(Map.of()));
    }

    /**
     * Works out the settings of a running pool after a change, without changing one.
     *
     * @param pool the pool's name
     * @param changes sets the keys, on the calling thread
     * @return the settings
     * @throws InvalidSettingException if {@link ManagedExecutor#reconfigure} would
     */
    default PoolSettings with(String pool, Consumer<? super Builder> changes) {
        var builder = new Builder();
        changes.accept(builder);
        return SettingsResolver.forRunningPool(pool, this, builder.values(tasks()));
    }

    /**
     * Compares two settings.
     *
     * @param other the settings to compare with
     * @return the keys whose values differ
     */
    default List<PoolSetting> differingFrom(PoolSettings other) {
        return Arrays.stream(PoolSetting.values())
                .filter(setting -> !Objects.equals(setting.valueIn(this), setting.valueIn(other)))
                .toList();
    }

    /** Collects values, which are checked together afterwards. */
    final class Builder extends SettingsBuilder<Builder> {

        private Builder() {}

        @Override
        Builder self() {
            return this;
        }
    }

    /**
     * What one call of {@link ManagedExecutor#reconfigure} did.
     *
     * @param before the settings that it replaced
     * @param after the settings that it put in force
     */
    record Change(PoolSettings before, PoolSettings after) {}
}
