package dev.weir.testing;

import dev.weir.Growth;
import dev.weir.PoolBuilder;
import dev.weir.PoolType;
import dev.weir.ThreadKind;
import java.util.Arrays;
import java.util.List;

/** The kinds of pool that differ in how tasks meet threads. */
public enum Kind {
    QUEUE_FIRST,
    THREADS_FIRST,
    SCHEDULED,
    WORK_STEALING,
    VIRTUAL;

    /** For {@code @MethodSource}. */
    public static final String ALL = "dev.weir.testing.Kind#available";

    /** Those that this JDK has. */
    public static List<Kind> available() {
        return Arrays.stream(values())
                .filter(kind -> kind != VIRTUAL || Runtime.version().feature() >= 21)
                .toList();
    }

    public PoolBuilder applyTo(PoolBuilder builder) {
        return switch (this) {
            case QUEUE_FIRST -> builder.growth(Growth.QUEUE_FIRST);
            case THREADS_FIRST -> builder.growth(Growth.THREADS_FIRST);
            case SCHEDULED -> builder.type(PoolType.SCHEDULED);
            case WORK_STEALING -> builder.type(PoolType.WORK_STEALING);
            case VIRTUAL -> builder.threads(ThreadKind.VIRTUAL);
        };
    }

    /** Whether the pool has a core size and takes a thread factory. */
    public boolean keepsThreads() {
        return this != WORK_STEALING && this != VIRTUAL;
    }
}
