package dev.weir.internal.time;

import java.util.function.Predicate;

/**
 * A short wait before parking, for as long as that pays. Parking and waking cost several microseconds, more than many
 * tasks do. But waiting has two cliffs, and each has a back-off here:
 *
 * <ul>
 *   <li>If what is awaited usually takes longer, the wait burns processor time. Each miss doubles the number of waits
 *       that are skipped.
 *   <li>If other threads want the processors, a yield loses a whole time slice. Each slow yield multiplies the time for
 *       which nobody waits.
 * </ul>
 *
 * <p>Threads share the fields without synchronization. A lost update only moves the next attempt.
 */
public final class Patience {

    private static final long BUDGET = 20_000;
    private static final long SLOW_YIELD = 500_000;
    private static final int MOST_SKIPS = 1024;
    private static final long SHORTEST_PAUSE = 1_000_000;
    private static final long LONGEST_PAUSE = 1_000_000_000;

    private int skipsLeft;
    private int skipsAfterMiss;
    private long pause = SHORTEST_PAUSE;
    private long pausedUntil;

    /** Tells whether the subject became ready. If not, the caller parks. */
    public <T> boolean await(T subject, Predicate<T> ready) {
        if (skipsLeft > 0) {
            skipsLeft--;
            return false;
        }
        long start = Clock.now();
        if (start < pausedUntil) {
            return false;
        }
        for (long before = start; before - start < BUDGET; ) {
            Thread.yield();
            long after = Clock.now();
            if (after - before > SLOW_YIELD) {
                backOff(before, after);
                return ready.test(subject);
            }
            if (ready.test(subject)) {
                if (skipsAfterMiss != 0) {
                    skipsAfterMiss /= 2;
                }
                return true;
            }
            before = after;
        }
        skipsLeft = skipsAfterMiss;
        skipsAfterMiss = Math.min(2 * skipsAfterMiss + 1, MOST_SKIPS);
        return false;
    }

    private void backOff(long yieldedAt, long now) {
        if (now < pausedUntil) {
            return; // Another thread met the same hold-up.
        }
        // A slow yield long after the last pause is a collection or a compilation, not a busy neighbour.
        boolean again = yieldedAt - pausedUntil < 4 * (now - yieldedAt);
        pause = again ? Math.min(4 * pause, LONGEST_PAUSE) : SHORTEST_PAUSE;
        pausedUntil = now + pause;
    }
}
