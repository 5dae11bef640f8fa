package dev.weir;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A pool's settings, checked and with defaults filled in. {@link SettingsBuilder} describes each. A key that does not
 * {@linkplain PoolSetting#appliesTo apply} to the pool has the value that best describes what the pool does.
 */
public record PoolSettings(
        PoolType type,
        ThreadKind threads,
        int coreSize,
        int maxSize,
        Duration keepAlive,
        int queueCapacity,
        RejectionPolicy rejectionPolicy,
        Duration blockTimeout,
        Growth growth,
        boolean allowCoreThreadTimeout,
        boolean prestart,
        String threadNamePrefix,
        @Nullable Duration queueTimeout,
        @Nullable Duration runTimeout,
        boolean stopPeriodicOnFailure,
        @Nullable Duration downAfterStall,
        boolean deadlockRescue,
        boolean sizeChosen) {

    /**
     * The settings that a new pool of this name would have, without building one.
     *
     * @throws InvalidSettingException if building it would
     */
    public static PoolSettings of(String pool, Consumer<? super Builder> values) {
        var builder = new Builder();
        values.accept(builder);
        return SettingsResolver.forNewPool(pool, builder.values(), builder.sizeChosen());
    }

    /**
     * The settings that a running pool would have after these changes, without changing one.
     *
     * @throws InvalidSettingException if {@link ManagedExecutor#reconfigure} would
     */
    public PoolSettings with(String pool, Consumer<? super Builder> changes) {
        var builder = new Builder();
        changes.accept(builder);
        return SettingsResolver.forRunningPool(pool, this, builder.values(), builder.sizeChosen());
    }

    /** The keys whose values are not those of {@code other}. */
    public List<PoolSetting> differingFrom(PoolSettings other) {
        return Arrays.stream(PoolSetting.values())
                .filter(setting -> !Objects.equals(setting.valueIn(this), setting.valueIn(other)))
                .toList();
    }

    /** Collects values, which are checked together afterwards. */
    public static final class Builder extends SettingsBuilder<Builder> {

        private Builder() {}

        @Override
        Builder self() {
            return this;
        }
    }

    /** What one call of {@link ManagedExecutor#reconfigure} did. */
    public record Change(PoolSettings before, PoolSettings after) {}
}
