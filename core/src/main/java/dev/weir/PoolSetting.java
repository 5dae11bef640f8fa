package dev.weir;

import java.time.Duration;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The keys of {@link PoolSettings}, for code that treats them all alike, such as configuration binding. */
@SuppressWarnings("ImmutableEnumChecker") // The readers are method references.
public enum PoolSetting {
    TYPE(PoolType.class, PoolSettings::type),
    THREADS(ThreadKind.class, PoolSettings::threads),
    CORE_SIZE(Integer.class, PoolSettings::coreSize),
    MAX_SIZE(Integer.class, PoolSettings::maxSize),
    KEEP_ALIVE(Duration.class, PoolSettings::keepAlive),
    QUEUE_CAPACITY(Integer.class, PoolSettings::queueCapacity),
    REJECTION_POLICY(RejectionPolicy.class, PoolSettings::rejectionPolicy),
    BLOCK_TIMEOUT(Duration.class, PoolSettings::blockTimeout),
    GROWTH(Growth.class, PoolSettings::growth),
    ALLOW_CORE_THREAD_TIMEOUT(Boolean.class, PoolSettings::allowCoreThreadTimeout),
    PRESTART(Boolean.class, PoolSettings::prestart),
    THREAD_NAME_PREFIX(String.class, PoolSettings::threadNamePrefix),
    QUEUE_TIMEOUT(Duration.class, PoolSettings::queueTimeout),
    RUN_TIMEOUT(Duration.class, PoolSettings::runTimeout),
    STOP_PERIODIC_ON_FAILURE(Boolean.class, PoolSettings::stopPeriodicOnFailure),
    DOWN_AFTER_STALL(Duration.class, PoolSettings::downAfterStall),
    DEADLOCK_RESCUE(Boolean.class, PoolSettings::deadlockRescue);

    private final Class<?> valueType;
    private final Function<PoolSettings, @Nullable Object> reader;

    PoolSetting(Class<?> valueType, Function<PoolSettings, @Nullable Object> reader) {
        this.valueType = valueType;
        this.reader = reader;
    }

    /** A constant as YAML spells it: {@code core-size}, {@code caller-runs}. */
    public static String spell(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The key as YAML spells it. */
    public String key() {
        return spell(this);
    }

    public Class<?> valueType() {
        return valueType;
    }

    public @Nullable Object valueIn(PoolSettings settings) {
        return reader.apply(settings);
    }

    /** Whether null is a value, meaning that there is no limit. */
    public boolean isOptional() {
        return this == QUEUE_TIMEOUT || this == RUN_TIMEOUT || this == DOWN_AFTER_STALL;
    }

    /** Whether the key means anything to such a pool. */
    public boolean appliesTo(PoolType type, ThreadKind threads) {
        boolean keepsOwnThreads = type != PoolType.WORK_STEALING && threads == ThreadKind.PLATFORM;
        return switch (this) {
            case CORE_SIZE, ALLOW_CORE_THREAD_TIMEOUT, PRESTART -> keepsOwnThreads;
            case GROWTH -> keepsOwnThreads && type == PoolType.STANDARD;
            case KEEP_ALIVE -> threads == ThreadKind.PLATFORM;
            case THREADS -> type != PoolType.WORK_STEALING;
            case STOP_PERIODIC_ON_FAILURE -> type == PoolType.SCHEDULED;
            default -> true;
        };
    }

    /** Whether a running pool of this type can change the value, on this JDK. */
    public boolean isLive(PoolType type) {
        return switch (this) {
            case TYPE, THREADS, THREAD_NAME_PREFIX -> false;
            case KEEP_ALIVE -> type != PoolType.WORK_STEALING;
            case MAX_SIZE -> type != PoolType.WORK_STEALING || Runtime.version().feature() >= 19;
            default -> true;
        };
    }
}
