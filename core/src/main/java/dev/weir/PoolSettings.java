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
    PoolType type();

    /** {@return what tasks run on} */
    ThreadKind threads();

    /** {@return how many threads stay when idle} */
    int coreSize();

    /** {@return the most tasks that run at once} */
    int maxSize();

    /** {@return the idle time after which a thread above the core size ends} */
    Duration keepAlive();

    /** {@return the most tasks that wait} */
    int queueCapacity();

    /** {@return what a full pool does with one more task} */
    RejectionPolicy rejectionPolicy();

    /** {@return how long {@link RejectionPolicy#BLOCK} waits} */
    Duration blockTimeout();

    /** {@return whether the queue or the threads fill first} */
    Growth growth();

    /** {@return whether core threads also end when idle} */
    boolean allowCoreThreadTimeout();

    /** {@return whether core threads start before there is work for them} */
    boolean prestart();

    /** {@return what thread names start with} */
    String threadNamePrefix();

    /** {@return the wait after which a task expires, or null} */
    @Nullable
    Duration queueTimeout();

    /** {@return the run time after which a task is interrupted, or null} */
    @Nullable
    Duration runTimeout();

    /** {@return the time from its submission within which a task has to end, or null} */
    @Nullable
    Duration deadline();

    /** {@return whether tasks and calls obey the deadline of the code that submits them} */
    boolean inheritDeadline();

    /** {@return whether a failure ends a periodic task} */
    boolean stopPeriodicOnFailure();

    /** {@return how long a stall lasts before the pool is down, or null} */
    @Nullable
    Duration downAfterStall();

    /** {@return whether a deadlock is ended, and not only reported} */
    boolean deadlockRescue();

    /** {@return where a task's group comes from: {@code none}, {@code task-name}, {@code user} or {@code mdc:<key>}} */
    String fairBy();

    /** {@return how many tasks one group may run at once; null for no limit} */
    @Nullable
    Integer maxActivePerGroup();

    /** {@return the rules for task names, sorted by name} */
    Map<String, TaskRule> tasks();

    /** {@return whether the pool finds its own thread limit, from 1 to {@link #maxSize}} */
    boolean adaptive();

    /** {@return whether tasks are queued but not started} */
    boolean paused();

    /** {@return the run time after which a task raises a finding, or null} */
    @Nullable
    Duration slowTaskAfter();

    /** {@return which of the core size and the maximum size were left unset, and so follow the other or the CPU count} */
    Set<PoolSetting> unsetSizes();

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
