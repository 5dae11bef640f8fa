package dev.weir.internal.spin;

import dev.weir.internal.time.Clock;
import java.util.function.LongSupplier;

/**
 * Yields the processor, for as long as that pays. Among a pool's own threads a yield costs a microsecond. Beside threads
 * that compute, it loses a whole time slice.
 *
 * <p>This tracks the time lost to yields against the time saved. Each slow yield is charged, and each task done is credited with what a task took
 * during the last pause. When the credit runs out, yielding has done worse than parking, and nobody yields for a while: four
 * times as long if that happens again soon.
 *
 * <p>Threads share the fields without synchronization. A lost update only moves the next attempt.
 */
public final class YieldThrottle {

    private static final long SLOW = 500_000;
    private static final long MAX_PER_TASK = 5_000;
    private static final long OPENING_CREDIT = 5_000_000;
    private static final long MAX_CREDIT = 20_000_000;
    private static final long SHORTEST_PAUSE = 1_000_000;
    private static final long LONGEST_PAUSE = 1_000_000_000;
    private static final long SOON = 100_000_000;

    private final LongSupplier clock;
    private final Runnable yielder;
    private LongSupplier tasksDone = () -> 0;
    private long pause = SHORTEST_PAUSE;
    private long pausedUntil = -SOON;
    private long credit = OPENING_CREDIT;
    private long perTask = MAX_PER_TASK;
    private long settledAt;
    private long settledTasks;

    public YieldThrottle() {
        this(Clock::now, Thread::yield);
    }

    YieldThrottle(LongSupplier clock, Runnable yielder) {
        this.clock = clock;
        this.yielder = yielder;
    }

    /** Call before the pool is shared. */
    public void measureBy(LongSupplier counter) {
        tasksDone = counter;
    }

    /**
     * For a thread that has lost a race for a cache line. Two threads that take turns on one are each several times
     * slower than one that has it alone.
     */
    public void yieldAfterContention() {
        yieldAt(now());
    }

    /** Whether other threads have lately been found to want the processors. */
    public boolean isPaused() {
        return isPausedAt(now());
    }

    boolean isPausedAt(long now) {
        return now < pausedUntil;
    }

    long now() {
        return clock.getAsLong();
    }

    /** Returns the time after the yield, or 0 if yielding does not pay at present. */
    long yieldAt(long now) {
        if (isPausedAt(now)) {
            return 0;
        }
        if (settledAt < pausedUntil) {
            resume(now);
        }
        yielder.run();
        long after = now();
        if (after - now > SLOW) {
            charge(now, after);
        }
        return after;
    }

    private void resume(long now) {
        long elapsed = now - settledAt;
        perTask = Math.min(MAX_PER_TASK, elapsed / Math.max(1, settle(now)));
        // A long pause can afford a longer trial, and needs one: the compiler gets busy when yielding resumes.
        credit = Math.max(OPENING_CREDIT, pause / 50);
    }

    private void charge(long from, long to) {
        long lost = to - Math.max(from, settledAt); // Other threads may have met the same hold-up.
        if (lost <= SLOW || settledAt < pausedUntil) {
            return;
        }
        credit = Math.min(MAX_CREDIT, credit + settle(to) * perTask) - lost;
        if (credit < 0) {
            boolean again = from - pausedUntil < Math.max(SOON, pause);
            pause = again ? Math.min(4 * pause, LONGEST_PAUSE) : SHORTEST_PAUSE;
            pausedUntil = to + pause;
        }
    }

    /** Returns the tasks done since the last call. */
    private long settle(long now) {
        long tasks = tasksDone.getAsLong() - settledTasks;
        settledTasks += tasks;
        settledAt = now;
        return tasks;
    }
}
