package dev.weir.internal.util;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * Gets the pool's bookkeeping through a time in which the heap is full. A submitter may be what fills it, so a submission
 * is undone and throws. Any other step that must not be lost waits for memory and is tried again:
 *
 * <pre>{@code
 * for (int attempt = 1; ; attempt++) {
 *     try { return step(); } catch (OutOfMemoryError e) { Memory.await(attempt, e); }
 * }
 * }</pre>
 *
 * The loop is written out each time, because a lambda would itself need memory.
 */
public final class Memory {

    /** About a minute. */
    private static final int MAX_ATTEMPTS = 650;

    static {
        preload(OutOfMemoryError.class, LockSupport.class, ThreadLocalRandom.class, Failures.class);
    }

    private Memory() {}

    /** Pauses before the next attempt, or throws the error if memory has not come back for too long. */
    public static void await(int attempt, OutOfMemoryError error) {
        if (attempt > MAX_ATTEMPTS) {
            throw error;
        }
        LockSupport.parkNanos(Math.min(attempt, 100) * 1_000_000L);
    }

    /** Initializes classes and those nested in them. One whose initializer runs out of memory is broken for good. */
    public static void preload(Class<?>... types) {
        try {
            for (Class<?> type : types) {
                for (Class<?> member : type.getNestMembers()) {
                    Class.forName(member.getName(), true, member.getClassLoader());
                }
            }
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }
}
