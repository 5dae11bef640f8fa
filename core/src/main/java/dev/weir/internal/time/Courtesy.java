package dev.weir.internal.time;

import java.util.function.LongSupplier;

/**
 * Yields the processor, for as long as that is cheap. Among a pool's own threads a yield costs a microsecond. Beside
 * threads that compute, it loses a whole time slice, so then nobody yields for a while, and for four times as long if it
 * happens again.
 *
 * <p>A slow yield is forgiven if the pool has done enough tasks since the last one to pay for it: then the time went to
 * the pool's own work, or the hold-up is rare.
 *
 * <p>Threads share the fields without synchronization. A lost update only moves the next attempt.
 */
public final class Courtesy {

    private static final long SLOW = 500_000;
    private static final long SAVED_PER_TASK = 1_000;
    private static final long SHORTEST_PAUSE = 1_000_000;
    private static final long LONGEST_PAUSE = 1_000_000_000;
    private static final long AGAIN_WITHIN = 50_000_000;

    private LongSupplier tasksDone = () -> 0;
    private long pause = SHORTEST_PAUSE;
    private long pausedUntil = -AGAIN_WITHIN;
    private long settledAt;
    private long settledTasks;

    /** Call before the pool is shared. */
    public void measureBy(LongSupplier counter) {
        tasksDone = counter;
    }

    /**
     * For a thread that has lost a race for a cache line. Two threads that take turns on one are each several times
     * slower than one that has it alone.
     */
    public void stepAside() {
        yieldAt(Clock.now());
    }

    /** Returns the time after the yield, or 0 if yielding does not pay at present. */
    long yieldAt(long now) {
        if (now < pausedUntil) {
            return 0;
        }
        Thread.yield();
        long after = Clock.now();
        if (after - now > SLOW) {
            settle(now, after);
        }
        return after;
    }

    private void settle(long from, long to) {
        long lost = to - Math.max(from, settledAt); // Other threads may have met the same hold-up.
        if (lost <= SLOW || to < pausedUntil) {
            return;
        }
        long tasks = tasksDone.getAsLong();
        if ((tasks - settledTasks) * SAVED_PER_TASK < lost) {
            pause = from - pausedUntil < AGAIN_WITHIN ? Math.min(4 * pause, LONGEST_PAUSE) : SHORTEST_PAUSE;
            pausedUntil = to + pause;
        }
        settledAt = to;
        settledTasks = tasks;
    }
}
