package dev.weir.internal.kernel;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * How many tasks are inside something, as the difference of two counters that only grow. Submitters write one and
 * workers the other, on separate cache lines, and submitters look at the workers' line only when an old reading says that
 * there is no room. Closing sets the sign bit of the submitters' counter, so one word orders it with every entry.
 */
final class BoundedCounter {

    static final long REFUSED = -1;

    private static final long CLOSED = Long.MIN_VALUE;

    private static final int ENTERED = 16;
    private static final int LEFT_AT_LEAST = 17;
    private static final int LEFT = 32;
    private final AtomicLongArray counters = new AtomicLongArray(48);

    private final Runnable onContention;

    BoundedCounter(Runnable onContention) {
        this.onContention = onContention;
    }

    /** Returns the serial number of the entry, or {@link #REFUSED} if {@code limit} are inside or the counter is closed. */
    long tryEnter(long limit) {
        while (true) {
            long entered = counters.get(ENTERED);
            if (entered < 0 || holdsMore(entered, limit - 1)) {
                return REFUSED;
            }
            if (counters.compareAndSet(ENTERED, entered, entered + 1)) {
                return entered;
            }
            onContention.run();
        }
    }

    /** A false answer rarely touches the workers' cache line. */
    boolean exceeds(long limit) {
        return holdsMore(entered(), limit);
    }

    private boolean holdsMore(long entered, long limit) {
        long seen = counters.getOpaque(LEFT_AT_LEAST);
        if (entered - seen <= limit) {
            return false;
        }
        long left = left();
        if (left != seen) {
            counters.setOpaque(LEFT_AT_LEAST, left); // Racing writers can only make this too low, which is safe.
        }
        return entered - left > limit;
    }

    void leave() {
        counters.getAndIncrement(LEFT);
    }

    void close() {
        counters.getAndUpdate(ENTERED, entered -> entered | CLOSED);
    }

    boolean isClosed() {
        return counters.get(ENTERED) < 0;
    }

    long entered() {
        return counters.get(ENTERED) & ~CLOSED;
    }

    long left() {
        return counters.get(LEFT);
    }

    /** Never too low: zero means that it really was empty. */
    long atMost() {
        long left = left();
        return entered() - left;
    }

    /** Never too high. */
    long atLeast() {
        long entered = entered();
        return Math.max(0, entered - left());
    }
}
