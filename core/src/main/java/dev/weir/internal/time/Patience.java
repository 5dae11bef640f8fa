package dev.weir.internal.time;

import java.util.function.Predicate;

/**
 * A short wait before parking, for as long as that pays. Parking and waking cost several microseconds, more than many
 * tasks do. But if what is awaited usually takes longer, waiting only burns processor time, so each miss doubles the
 * number of waits that are skipped.
 *
 * <p>Threads share the fields without synchronization. A lost update only moves the next attempt.
 */
public final class Patience {

    /** A yield that ran other threads took time but burnt none, so a few are allowed whatever the clock says. */
    private static final int LEAST_YIELDS = 4;

    private static final int MOST_SKIPS = 1024;

    private final Courtesy courtesy;
    private final long budget;
    private int skipsLeft;
    private int skipsAfterMiss;

    private Patience(Courtesy courtesy, long budget) {
        this.courtesy = courtesy;
        this.budget = budget;
    }

    /** For a thread that waits for a future. This has to outlast a parked worker's waking, or it could never succeed. */
    public static Patience forResult(Courtesy courtesy) {
        return new Patience(courtesy, 50_000);
    }

    /** For the one worker that searches the queue. */
    public static Patience forTask(Courtesy courtesy) {
        return new Patience(courtesy, 25_000);
    }

    /** For the other idle workers, so that choosing the next searcher seldom needs the kernel. */
    public static Patience forTurn(Courtesy courtesy) {
        return new Patience(courtesy, 10_000);
    }

    /** Tells whether the subject became ready. If not, the caller parks. */
    public <T> boolean await(T subject, Predicate<T> ready) {
        if (skipsLeft > 0) {
            skipsLeft--;
            return false;
        }
        long start = courtesy.now();
        long now = start;
        for (int yields = 0; yields < LEAST_YIELDS || now - start < budget; yields++) {
            now = courtesy.yieldAt(now);
            if (now == 0) {
                return false;
            }
            if (ready.test(subject)) {
                if (skipsAfterMiss != 0) {
                    skipsAfterMiss /= 2;
                }
                return true;
            }
        }
        skipsLeft = skipsAfterMiss;
        skipsAfterMiss = Math.min(2 * skipsAfterMiss + 1, MOST_SKIPS);
        return false;
    }
}
