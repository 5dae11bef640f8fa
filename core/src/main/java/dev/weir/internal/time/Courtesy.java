package dev.weir.internal.time;

import java.util.function.LongSupplier;

/**
 * Yields the processor, for as long as that pays. Among a pool's own threads a yield costs a microsecond. Beside threads
 * that compute, it loses a whole time slice.
 *
 * <p>So there is an account. Each slow yield is charged to it, and each task done is credited with what a task took
 * during the last pause. When it runs out, yielding has done worse than parking, and nobody yields for a while: four
 * times as long if that happens again soon.
 *
 * <p>Threads share the fields without synchronization. A lost update only moves the next attempt.
 */
public final class Courtesy {

    private static final long SLOW = 500_000;
    private static final long MOST_PER_TASK = 5_000;
    private static final long OPENING_CREDIT = 5_000_000;
    private static final long MOST_CREDIT = 20_000_000;
    private static final long SHORTEST_PAUSE = 1_000_000;
    private static final long LONGEST_PAUSE = 1_000_000_000;
    private static final long SOON = 100_000_000;

    private final LongSupplier clock;
    private final Runnable giveWay;
    private LongSupplier tasksDone = () -> 0;
    private long pause = SHORTEST_PAUSE;
    private long pausedUntil = -SOON;
    private long credit = OPENING_CREDIT;
    private long perTask = MOST_PER_TASK;
    private long settledAt;
    private long settledTasks;

    public Courtesy() {
        this(Clock::now, Thread::yield);
    }

    Courtesy(LongSupplier clock, Runnable giveWay) {
        this.clock = clock;
        this.giveWay = giveWay;
    }

    /** Call before the pool is shared. */
    public void measureBy(LongSupplier counter) {
        tasksDone = counter;
    }

    /**
     * For a thread that has lost a race for a cache line. Two threads that take turns on one are each several times
     * slower than one that has it alone.
     */
    public void stepAside() {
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
            reopen(now);
        }
        giveWay.run();
        long after = now();
        if (after - now > SLOW) {
            charge(now, after);
        }
        return after;
    }

    private void reopen(long now) {
        long elapsed = now - settledAt;
        perTask = Math.min(MOST_PER_TASK, elapsed / Math.max(1, settle(now)));
        // A long pause can afford a longer trial, and needs one: the compiler gets busy when yielding resumes.
        credit = Math.max(OPENING_CREDIT, pause / 50);
    }

    private void charge(long from, long to) {
        long lost = to - Math.max(from, settledAt); // Other threads may have met the same hold-up.
        if (lost <= SLOW || settledAt < pausedUntil) {
            return;
        }
        credit = Math.min(MOST_CREDIT, credit + settle(to) * perTask) - lost;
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
