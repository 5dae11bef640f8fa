package dev.weir.internal.spin;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether the JIT compiler has a backlog. It counts as busy for twice as long as it has worked, and so for as long as it works half of
 * the time.
 *
 * <p>Threads share the fields without synchronization. A lost update counts one compilation twice, or not at all.
 */
final class CompilerLoad {

    /** The JVM counts a compilation only when it ends, which can take this long. */
    private static final long LONGEST_COMPILATION = 500_000_000;

    /** Null in a JVM that compiles nothing. */
    private static final @Nullable CompilationMXBean COMPILER = ManagementFactory.getCompilationMXBean();

    private final LongSupplier nanosWorked;
    private long lastWorked;
    private long busyUntil;

    CompilerLoad() {
        this(() -> COMPILER == null ? 0 : TimeUnit.MILLISECONDS.toNanos(COMPILER.getTotalCompilationTime()));
    }

    CompilerLoad(LongSupplier nanosWorked) {
        this.nanosWorked = nanosWorked;
    }

    boolean isBusy(long now) {
        long worked = nanosWorked.getAsLong();
        if (worked > lastWorked) {
            busyUntil = Math.min(Math.max(now, busyUntil) + 2 * (worked - lastWorked), now + LONGEST_COMPILATION);
            lastWorked = worked;
        }
        return now < busyUntil;
    }
}
