package dev.weir;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The setters that building a pool and reconfiguring one share. Values are checked together at the end, so their order
 * does not matter.
 *
 * @param <B> the builder's own type
 */
public abstract sealed class SettingsBuilder<B> permits PoolBuilder, PoolSettings.Builder {

    private final Map<PoolSetting, @Nullable Object> values = new EnumMap<>(PoolSetting.class);

    private boolean sizeChosen;

    SettingsBuilder() {}

    /** The kind of pool. Default: standard. */
    public B type(PoolType type) {
        return set(PoolSetting.TYPE, type);
    }

    /** What tasks run on. Default: platform threads. */
    public B threads(ThreadKind threads) {
        return set(PoolSetting.THREADS, threads);
    }

    /** Threads that stay when idle. Default: the maximum size if that is set, else the CPU count. */
    public B coreSize(int coreSize) {
        return set(PoolSetting.CORE_SIZE, coreSize);
    }

    /** The most tasks that run at once. Default: the core size, and at least 1. */
    public B maxSize(int maxSize) {
        return set(PoolSetting.MAX_SIZE, maxSize);
    }

    /** The idle time after which a thread above the core size ends. Default: 60 seconds. */
    public B keepAlive(Duration keepAlive) {
        return set(PoolSetting.KEEP_ALIVE, keepAlive);
    }

    /** The most tasks that wait; 0 is direct hand-off. Default: 1000. */
    public B queueCapacity(int queueCapacity) {
        return set(PoolSetting.QUEUE_CAPACITY, queueCapacity);
    }

    /** What a full pool does with one more task. Default: abort. */
    public B rejectionPolicy(RejectionPolicy rejectionPolicy) {
        return set(PoolSetting.REJECTION_POLICY, rejectionPolicy);
    }

    /** How long {@link RejectionPolicy#BLOCK} waits. Default: 30 seconds. */
    public B blockTimeout(Duration blockTimeout) {
        return set(PoolSetting.BLOCK_TIMEOUT, blockTimeout);
    }

    /** Whether the queue or the threads fill first. Default: the queue. */
    public B growth(Growth growth) {
        return set(PoolSetting.GROWTH, growth);
    }

    /** Whether core threads also end when idle. Default: no. */
    public B allowCoreThreadTimeout(boolean allowCoreThreadTimeout) {
        return set(PoolSetting.ALLOW_CORE_THREAD_TIMEOUT, allowCoreThreadTimeout);
    }

    /** Whether core threads start before there is work for them. Default: no. */
    public B prestart(boolean prestart) {
        return set(PoolSetting.PRESTART, prestart);
    }

    /** What thread names start with. Default: the pool's name and a hyphen. */
    public B threadNamePrefix(String threadNamePrefix) {
        return set(PoolSetting.THREAD_NAME_PREFIX, threadNamePrefix);
    }

    /** The wait after which a task expires instead of starting. Default: none. */
    public B queueTimeout(@Nullable Duration queueTimeout) {
        return set(PoolSetting.QUEUE_TIMEOUT, queueTimeout);
    }

    /** The run time after which a task's future fails and the task is interrupted. Default: none. */
    public B runTimeout(@Nullable Duration runTimeout) {
        return set(PoolSetting.RUN_TIMEOUT, runTimeout);
    }

    /** Whether a failure ends a periodic task, as in the JDK. Default: no. */
    public B stopPeriodicOnFailure(boolean stopPeriodicOnFailure) {
        return set(PoolSetting.STOP_PERIODIC_ON_FAILURE, stopPeriodicOnFailure);
    }

    /** How long a stall lasts before {@link PoolSnapshot#isDown} says so. Default: for ever. */
    public B downAfterStall(@Nullable Duration downAfterStall) {
        return set(PoolSetting.DOWN_AFTER_STALL, downAfterStall);
    }

    /** Whether a deadlock among the pool's tasks is ended, or only reported. Default: it is ended. */
    public B deadlockRescue(boolean deadlockRescue) {
        return set(PoolSetting.DEADLOCK_RESCUE, deadlockRescue);
    }

    /** Sets any key, to a value of its {@linkplain PoolSetting#valueType type}. */
    public B set(PoolSetting setting, @Nullable Object value) {
        sizeChosen |= setting == PoolSetting.CORE_SIZE || setting == PoolSetting.MAX_SIZE;
        values.put(setting, value);
        return self();
    }

    /** Sets every key that applies to such a pool. */
    public B settings(PoolSettings settings) {
        for (PoolSetting setting : PoolSetting.values()) {
            if (setting.appliesTo(settings.type(), settings.threads())) {
                set(setting, setting.valueIn(settings));
            }
        }
        sizeChosen = settings.sizeChosen();
        return self();
    }

    abstract B self();

    boolean sizeChosen() {
        return sizeChosen;
    }

    Map<PoolSetting, @Nullable Object> values() {
        return values;
    }
}
