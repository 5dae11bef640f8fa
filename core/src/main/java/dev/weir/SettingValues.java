package dev.weir;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values of a {@link PoolSettings}. The few that a pool reads for each task are also fields, which saves it the lookup. */
record SettingValues(
        Map<PoolSetting, @Nullable Object> values,
        Set<PoolSetting> unsetSizes,
        int coreSize,
        int maxSize,
        int queueCapacity,
        boolean inheritDeadline)
        implements PoolSettings {

    SettingValues(Map<PoolSetting, @Nullable Object> values, Set<PoolSetting> unsetSizes) {
        this(
                values,
                unsetSizes,
                (int) Objects.requireNonNull(values.get(PoolSetting.CORE_SIZE)),
                (int) Objects.requireNonNull(values.get(PoolSetting.MAX_SIZE)),
                (int) Objects.requireNonNull(values.get(PoolSetting.QUEUE_CAPACITY)),
                (boolean) Objects.requireNonNull(values.get(PoolSetting.INHERIT_DEADLINE)));
    }

    @Override
    public @Nullable Object get(PoolSetting setting) {
        return values.get(setting);
    }

    @Override
    public String toString() {
        return "PoolSettings" + values;
    }
}
