package dev.weir.internal.time;

import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Monotonic nanoseconds that are always positive, so that times compare directly and 0 can mean "not taken". */
public final class Clock {

    public static final long NEVER = Long.MAX_VALUE;

    private static final long ORIGIN = System.nanoTime() - 1;

    private Clock() {}

    public static long now() {
        return Thread.currentThread() instanceof Simulated thread ? thread.now : System.nanoTime() - ORIGIN;
    }

    /** A later time, or {@link #NEVER} if that is out of range. A negative delay counts as none. */
    public static long after(long time, long delay) {
        return delay >= NEVER - time ? NEVER : time + Math.max(0, delay);
    }

    /** A limit in nanoseconds, or {@link #NEVER} for none. */
    public static long nanos(@Nullable Duration limit) {
        return limit == null ? NEVER : limit.toNanos();
    }

    public static Instant toInstant(long time) {
        return Instant.now().minusNanos(now() - time);
    }

    /** A span as people write it. */
    public static String format(long nanos) {
        if (nanos >= 1_000_000_000) {
            return String.format(Locale.ROOT, "%.1f s", nanos / 1e9);
        }
        return nanos >= 1_000_000 ? nanos / 1_000_000 + " ms" : nanos / 1_000 + " us";
    }

    /** A thread that sets its own time. A simulation drives a whole pool from one. */
    public static final class Simulated extends Thread {
        public long now = 1;

        public Simulated(Runnable simulation) {
            super(simulation, "weir-simulation");
        }
    }
}
