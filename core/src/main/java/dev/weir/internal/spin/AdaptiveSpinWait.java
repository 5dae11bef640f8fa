package dev.weir.internal.spin;

import java.util.function.Predicate;

/**
 * A short wait before parking, for as long as that pays. Parking and waking cost several microseconds, more than many
 * tasks do. But a long wait burns more than it saves, and keeps the kernel from moving a worker to this processor.
 *
 * <p>The wait has two parts, and each backs off by itself. Spinning pays when the other thread is running on another
 * processor, however busy the machine is. Yielding also pays when that thread needs this processor, but only while
 * other threads do not.
 *
 * <p>Threads share the credit without synchronization. A lost update only moves the next attempt.
 */
public final class AdaptiveSpinWait {

    // About what parking and waking cost, so that even the slowest hit loses nothing. On a busy machine they cost
    // more, since the waking thread has to push another off its processor.
    private static final long SPIN = 4_000;
    private static final long SPIN_UNDER_LOAD = 12_000;

    /** A yield that ran other threads took time but burnt none, so a few are allowed whatever the clock says. */
    private static final int LEAST_YIELDS = 4;

    // In yields. The opening credit covers one long wait, as for a worker that has to wake first.
    private static final int WORTH_OF_A_PARK = 24;
    private static final int OPENING_CREDIT = 200;
    private static final int FULL_CREDIT = 2000;

    private final YieldThrottle throttle;
    private final boolean spins;
    private final long yieldBudget;
    private final Backoff spinning = new Backoff(256);
    private final Backoff yielding = new Backoff(1024);
    private int credit = FULL_CREDIT;

    private AdaptiveSpinWait(YieldThrottle throttle, boolean spins, long yieldBudget) {
        this.throttle = throttle;
        this.spins = spins;
        this.yieldBudget = yieldBudget;
    }

    /** For a thread that waits for a future. This has to outlast a parked worker's waking, or it could never succeed. */
    public static AdaptiveSpinWait forResult(YieldThrottle throttle) {
        return new AdaptiveSpinWait(throttle, true, 50_000);
    }

    /** For the one worker that searches the queue. */
    public static AdaptiveSpinWait forTask(YieldThrottle throttle) {
        return new AdaptiveSpinWait(throttle, true, 25_000);
    }

    /** For the other idle workers, so that choosing the next searcher seldom needs the kernel. They do not spin, since no task is expected soon. */
    public static AdaptiveSpinWait forIdleWorker(YieldThrottle throttle) {
        return new AdaptiveSpinWait(throttle, false, 10_000);
    }

    /** Tells whether the subject became ready. If not, the caller parks. */
    public <T> boolean await(T subject, Predicate<T> ready) {
        return (spins && !spinning.skips() && spinUntil(subject, ready))
                || (!yielding.skips() && yieldUntil(subject, ready));
    }

    private <T> boolean spinUntil(T subject, Predicate<T> ready) {
        long start = throttle.now();
        long end = start + (throttle.isPausedAt(start) ? SPIN_UNDER_LOAD : SPIN);
        do {
            if (ready.test(subject)) {
                spinning.hit();
                return true;
            }
            Thread.onSpinWait();
        } while (throttle.now() < end);
        spinning.miss();
        return false;
    }

    private <T> boolean yieldUntil(T subject, Predicate<T> ready) {
        long start = throttle.now();
        long now = start;
        for (int yields = 0; yields < LEAST_YIELDS || now - start < yieldBudget; yields++) {
            now = throttle.yieldAt(now);
            if (now == 0) {
                return false;
            }
            if (ready.test(subject)) {
                earn(WORTH_OF_A_PARK - yields);
                return true;
            }
        }
        yielding.miss();
        return false;
    }

    /** A run of hits that each took many yields counts as a miss. */
    private void earn(int yields) {
        int balance = Math.min(FULL_CREDIT, credit + yields);
        if (balance < 0) {
            credit = OPENING_CREDIT;
            yielding.miss();
        } else if (balance != credit) {
            credit = balance;
        } else {
            yielding.hit();
        }
    }
}
