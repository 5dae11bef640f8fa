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

    private static final LongSupplier THIS_JVM = timeWorkedBy(ManagementFactory.getCompilationMXBean());

    private final LongSupplier nanosWorked;
    private long lastLook;
    private long lastWorked;
    private long busyUntil;

    CompilerLoad() {
        this(THIS_JVM);
    }

    CompilerLoad(LongSupplier nanosWorked) {
        this.nanosWorked = nanosWorked;
        this.lastWorked = nanosWorked.getAsLong();
    }

    /** @param compiler null in a JVM that compiles nothing */
    private static LongSupplier timeWorkedBy(@Nullable CompilationMXBean compiler) {
        return compiler != null && compiler.isCompilationTimeMonitoringSupported()
                ? () -> TimeUnit.MILLISECONDS.toNanos(compiler.getTotalCompilationTime())
                : () -> 0;
    }

    boolean isBusy(long now) {
        long worked = nanosWorked.getAsLong();
        if (worked > lastWorked) {
            busyUntil = Math.min(Math.max(lastLook, busyUntil) + 2 * (worked - lastWorked), now + LONGEST_COMPILATION);
            lastWorked = worked;
        }
        lastLook = now;
        return now < busyUntil;
    }
}
