package dev.weir;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys of {@link PoolSettings}, for code that treats them all alike, such as configuration binding. Later releases
 * add constants.
 */
@SuppressWarnings("ImmutableEnumChecker") // The defaults are immutable.
public enum PoolSetting {
    /** See {@link PoolSettings#type}. */
    TYPE(PoolType.class, PoolType.STANDARD),
    /** See {@link PoolSettings#threads}. */
    THREADS(ThreadKind.class, ThreadKind.PLATFORM),
    /** See {@link PoolSettings#coreSize}. */
    CORE_SIZE(Integer.class, Default.DERIVED),
    /** See {@link PoolSettings#maxSize}. */
    MAX_SIZE(Integer.class, Default.DERIVED),
    /** See {@link PoolSettings#keepAlive}. */
    KEEP_ALIVE(Duration.class, Duration.ofSeconds(60)),
    /** See {@link PoolSettings#queueCapacity}. */
    QUEUE_CAPACITY(Integer.class, 1000),
    /** See {@link PoolSettings#rejectionPolicy}. */
    REJECTION_POLICY(RejectionPolicy.class, RejectionPolicy.ABORT),
    /** See {@link PoolSettings#blockTimeout}. */
    BLOCK_TIMEOUT(Duration.class, Duration.ofSeconds(30)),
    /** See {@link PoolSettings#growth}. */
    GROWTH(Growth.class, Growth.QUEUE_FIRST),
    /** See {@link PoolSettings#allowCoreThreadTimeout}. */
    ALLOW_CORE_THREAD_TIMEOUT(Boolean.class, false),
    /** See {@link PoolSettings#prestart}. */
    PRESTART(Boolean.class, false),
    /** See {@link PoolSettings#threadNamePrefix}. */
    THREAD_NAME_PREFIX(String.class, Default.DERIVED),
    /** See {@link PoolSettings#queueTimeout}. */
    QUEUE_TIMEOUT(Duration.class, Default.NO_LIMIT),
    /** See {@link PoolSettings#runTimeout}. */
    RUN_TIMEOUT(Duration.class, Default.NO_LIMIT),
    /** See {@link PoolSettings#deadline}. */
    DEADLINE(Duration.class, Default.NO_LIMIT),
    /** See {@link PoolSettings#inheritDeadline}. */
    INHERIT_DEADLINE(Boolean.class, false),
    /** See {@link PoolSettings#stopPeriodicOnFailure}. */
    STOP_PERIODIC_ON_FAILURE(Boolean.class, false),
    /** See {@link PoolSettings#downAfterStall}. */
    DOWN_AFTER_STALL(Duration.class, Default.NO_LIMIT),
    /** See {@link PoolSettings#deadlockRescue}. */
    DEADLOCK_RESCUE(Boolean.class, true),
    /** See {@link PoolSettings#fairBy}. */
    FAIR_BY(String.class, "none"),
    /** See {@link PoolSettings#maxActivePerGroup}. */
    MAX_ACTIVE_PER_GROUP(Integer.class, Default.NO_LIMIT),
    /** See {@link PoolSettings#tasks}. */
    TASKS(Map.class, Map.of()),
    /** See {@link PoolSettings#adaptive}. */
    ADAPTIVE(Boolean.class, false),
    /** See {@link PoolSettings#paused}. */
    PAUSED(Boolean.class, false),
    /** See {@link PoolSettings#slowTaskAfter}. */
    SLOW_TASK_AFTER(Duration.class, Default.NO_LIMIT);

    private enum Default {
        /** The key is optional. */
        NO_LIMIT,
        /** {@link SettingsResolver} works it out from other keys or from the pool's name. */
        DERIVED
    }

    private final Class<?> valueType;
    private final Object defaultValue;

    PoolSetting(Class<?> valueType, Object defaultValue) {
        this.valueType = valueType;
        this.defaultValue = defaultValue;
    }

    /** For a standard pool. Null if there is no limit, or if it is derived. */
    @Nullable
    Object defaultValue() {
        return defaultValue instanceof Default ? null : defaultValue;
    }

    /**
     * Spells a constant as YAML does.
     *
     * @param constant of any enum
     * @return such as {@code core-size} or {@code caller-runs}
     */
    public static String spell(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** {@return the key as YAML spells it} */
    public String key() {
        return spell(this);
    }

    /** {@return the class of the key's values} */
    public Class<?> valueType() {
        return valueType;
    }

    /**
     * Reads this key.
     *
     * @param settings where to read it
     * @return its value, which is null if there is no limit
     */
    public @Nullable Object valueIn(PoolSettings settings) {
        return settings.get(this);
    }

    /** {@return whether null is a value, meaning that there is no limit} */
    public boolean isOptional() {
        return defaultValue == Default.NO_LIMIT;
    }

    /**
     * Tells whether the key means anything to a pool.
     *
     * @param type the kind of pool
     * @param threads what its tasks run on
     * @return false if setting the key would be refused
     */
    public boolean appliesTo(PoolType type, ThreadKind threads) {
        boolean keepsOwnThreads = type != PoolType.WORK_STEALING && threads == ThreadKind.PLATFORM;
        return switch (this) {
            case CORE_SIZE, ALLOW_CORE_THREAD_TIMEOUT, PRESTART -> keepsOwnThreads;
            case GROWTH -> keepsOwnThreads && type == PoolType.STANDARD;
            case KEEP_ALIVE -> threads == ThreadKind.PLATFORM;
            case THREADS, FAIR_BY, MAX_ACTIVE_PER_GROUP, TASKS, ADAPTIVE -> type != PoolType.WORK_STEALING;
            case STOP_PERIODIC_ON_FAILURE -> type == PoolType.SCHEDULED;
            default -> true;
        };
    }

    /**
     * Tells whether a running pool can change the value, on this JDK.
     *
     * @param type the kind of pool
     * @return false if a change needs a restart
     */
    public boolean isLive(PoolType type) {
        return switch (this) {
            case TYPE, THREADS, THREAD_NAME_PREFIX -> false;
            case KEEP_ALIVE -> type != PoolType.WORK_STEALING;
            case MAX_SIZE -> type != PoolType.WORK_STEALING || Runtime.version().feature() >= 19;
            default -> true;
        };
    }
}
