package dev.weir;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The keys of {@link PoolSettings}, for code that treats them all alike, such as configuration binding. Later releases
 * add constants.
 */
@SuppressWarnings("ImmutableEnumChecker") // The readers are method references.
public enum PoolSetting {
    /** See {@link PoolSettings#type}. */
    TYPE(PoolType.class, PoolSettings::type),
    /** See {@link PoolSettings#threads}. */
    THREADS(ThreadKind.class, PoolSettings::threads),
    /** See {@link PoolSettings#coreSize}. */
    CORE_SIZE(Integer.class, PoolSettings::coreSize),
    /** See {@link PoolSettings#maxSize}. */
    MAX_SIZE(Integer.class, PoolSettings::maxSize),
    /** See {@link PoolSettings#keepAlive}. */
    KEEP_ALIVE(Duration.class, PoolSettings::keepAlive),
    /** See {@link PoolSettings#queueCapacity}. */
    QUEUE_CAPACITY(Integer.class, PoolSettings::queueCapacity),
    /** See {@link PoolSettings#rejectionPolicy}. */
    REJECTION_POLICY(RejectionPolicy.class, PoolSettings::rejectionPolicy),
    /** See {@link PoolSettings#blockTimeout}. */
    BLOCK_TIMEOUT(Duration.class, PoolSettings::blockTimeout),
    /** See {@link PoolSettings#growth}. */
    GROWTH(Growth.class, PoolSettings::growth),
    /** See {@link PoolSettings#allowCoreThreadTimeout}. */
    ALLOW_CORE_THREAD_TIMEOUT(Boolean.class, PoolSettings::allowCoreThreadTimeout),
    /** See {@link PoolSettings#prestart}. */
    PRESTART(Boolean.class, PoolSettings::prestart),
    /** See {@link PoolSettings#threadNamePrefix}. */
    THREAD_NAME_PREFIX(String.class, PoolSettings::threadNamePrefix),
    /** See {@link PoolSettings#queueTimeout}. */
    QUEUE_TIMEOUT(Duration.class, PoolSettings::queueTimeout),
    /** See {@link PoolSettings#runTimeout}. */
    RUN_TIMEOUT(Duration.class, PoolSettings::runTimeout),
    /** See {@link PoolSettings#deadline}. */
    DEADLINE(Duration.class, PoolSettings::deadline),
    /** See {@link PoolSettings#inheritDeadline}. */
    INHERIT_DEADLINE(Boolean.class, PoolSettings::inheritDeadline),
    /** See {@link PoolSettings#stopPeriodicOnFailure}. */
    STOP_PERIODIC_ON_FAILURE(Boolean.class, PoolSettings::stopPeriodicOnFailure),
    /** See {@link PoolSettings#downAfterStall}. */
    DOWN_AFTER_STALL(Duration.class, PoolSettings::downAfterStall),
    /** See {@link PoolSettings#deadlockRescue}. */
    DEADLOCK_RESCUE(Boolean.class, PoolSettings::deadlockRescue),
    /** See {@link PoolSettings#fairBy}. */
    FAIR_BY(String.class, PoolSettings::fairBy),
    /** See {@link PoolSettings#maxActivePerGroup}. */
    MAX_ACTIVE_PER_GROUP(Integer.class, PoolSettings::maxActivePerGroup),
    /** See {@link PoolSettings#tasks}. */
    TASKS(Map.class, PoolSettings::tasks),
    /** See {@link PoolSettings#adaptive}. */
    ADAPTIVE(Boolean.class, PoolSettings::adaptive),
    /** See {@link PoolSettings#paused}. */
    PAUSED(Boolean.class, PoolSettings::paused),
    /** See {@link PoolSettings#slowTaskAfter}. */
    SLOW_TASK_AFTER(Duration.class, PoolSettings::slowTaskAfter);

    private final Class<?> valueType;
    private final Function<PoolSettings, @Nullable Object> reader;

    PoolSetting(Class<?> valueType, Function<PoolSettings, @Nullable Object> reader) {
        this.valueType = valueType;
        this.reader = reader;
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
        return reader.apply(settings);
    }

    /** {@return whether null is a value, meaning that there is no limit} */
    public boolean isOptional() {
        return this == QUEUE_TIMEOUT
                || this == RUN_TIMEOUT
                || this == DEADLINE
                || this == DOWN_AFTER_STALL
                || this == SLOW_TASK_AFTER
                || this == MAX_ACTIVE_PER_GROUP;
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
