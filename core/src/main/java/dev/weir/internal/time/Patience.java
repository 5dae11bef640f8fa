package dev.weir.internal.time;

import java.util.function.Predicate;

/**
 * A short wait before parking, for as long as that pays. Parking and waking cost several microseconds, more than many
 * tasks do. But a long wait burns more than it saves, and keeps the kernel from moving a worker to this processor. So
 * after a miss, or a run of waits that took too many yields, some waits are skipped: twice as many each time.
 *
 * <p>Threads share the fields without synchronization. A lost update only moves the next attempt.
 */
public final class Patience {

    /** A yield that ran other threads took time but burnt none, so a few are allowed whatever the clock says. */
    private static final int LEAST_YIELDS = 4;

    private static final int MOST_SKIPS = 1024;

    // In yields. The opening credit covers one long wait, as for a worker that has to wake first.
    private static final int WORTH_OF_A_PARK = 24;
    private static final int OPENING_CREDIT = 200;
    private static final int FULL_CREDIT = 2000;

    private final Courtesy courtesy;
    private final long budget;
    private int credit = FULL_CREDIT;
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
                earn(WORTH_OF_A_PARK - yields);
                return true;
            }
        }
        backOff();
        return false;
    }

    /** Writes nothing while all goes well, so that waiters do not fight over this cache line. */
    private void earn(int yields) {
        int balance = Math.min(FULL_CREDIT, credit + yields);
        if (balance < 0) {
            credit = OPENING_CREDIT;
            backOff();
        } else if (balance != credit) {
            credit = balance;
        } else if (skipsAfterMiss != 0) {
            skipsAfterMiss /= 2;
        }
    }

    private void backOff() {
        skipsLeft = skipsAfterMiss;
        skipsAfterMiss = Math.min(2 * skipsAfterMiss + 1, MOST_SKIPS);
    }
}
