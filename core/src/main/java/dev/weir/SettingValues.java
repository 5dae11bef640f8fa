package dev.weir;

import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values of a {@link PoolSettings}. */
record SettingValues(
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
        @Nullable Duration deadline,
        boolean inheritDeadline,
        boolean stopPeriodicOnFailure,
        @Nullable Duration downAfterStall,
        boolean deadlockRescue,
        String fairBy,
        @Nullable Integer maxActivePerGroup,
        Map<String, TaskRule> tasks,
        boolean adaptive,
        boolean paused,
        @Nullable Duration slowTaskAfter,
        Set<PoolSetting> unsetSizes)
        implements PoolSettings {}
