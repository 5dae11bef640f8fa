package dev.weir.internal.engine;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The pool's bound. A task holds a place from admission to its end, whether it waits or runs, so the bound does not
 * depend on how quickly a worker wakes.
 *
 * <p>The places held are the difference of two counters that only grow. Submitters write one and workers the other, on
 * separate cache lines, and submitters look at the workers' line only when an old reading says that the pool is full.
 * Shutdown sets the sign bit of the submitters' counter, so a claim and shutdown are ordered by one word.
 */
final class Places {

    static final long REFUSED = -1;

    private static final long CLOSED = Long.MIN_VALUE;

    private static final int CLAIMED = 16;
    private static final int FREED_AT_LEAST = 17;
    private static final int FREED = 32;
    private static final int PARKED = 48;
    private final AtomicLongArray counters = new AtomicLongArray(64);

    private final Runnable onContention;

    /** {@code onContention} is run by a submitter that has lost a claim to another. */
    Places(Runnable onContention) {
        this.onContention = onContention;
    }

    /** Returns the serial number of the claim, or {@link #REFUSED} if the pool is full or closed. */
    long tryClaim(long bound) {
        while (true) {
            long claimed = counters.get(CLAIMED);
            if (claimed < 0 || holdsMore(claimed, bound - 1)) {
                return REFUSED;
            }
            if (counters.compareAndSet(CLAIMED, claimed, claimed + 1)) {
                return claimed;
            }
            onContention.run();
        }
    }

    /** Whether more than this many places are held. A false answer rarely touches the workers' cache line. */
    boolean exceed(long limit) {
        return holdsMore(claimed(), limit);
    }

    private boolean holdsMore(long claimed, long limit) {
        long seen = counters.getOpaque(FREED_AT_LEAST);
        if (claimed - seen <= limit) {
            return false;
        }
        long freed = counters.get(FREED);
        if (freed != seen) {
            counters.setOpaque(FREED_AT_LEAST, freed); // Racing writers can only make this too low, which is safe.
        }
        return claimed - freed > limit;
    }

    void free() {
        counters.getAndIncrement(FREED);
    }

    /** Counts a task that will wait for its key or its time, unless {@code limit} already do. */
    boolean tryPark(long limit) {
        for (long parked = parked(); parked < limit; parked = parked()) {
            if (counters.compareAndSet(PARKED, parked, parked + 1)) {
                return true;
            }
        }
        return false;
    }

    void unpark() {
        counters.getAndDecrement(PARKED);
    }

    void close() {
        counters.getAndUpdate(CLAIMED, claimed -> claimed | CLOSED);
    }

    boolean isClosed() {
        return counters.get(CLAIMED) < 0;
    }

    long claimed() {
        return counters.get(CLAIMED) & ~CLOSED;
    }

    long freed() {
        return counters.get(FREED);
    }

    /** Reads the frees first, so the answer is never too low: zero means that the pool really was empty. */
    long held() {
        long freed = freed();
        return claimed() - freed;
    }

    long parked() {
        return counters.get(PARKED);
    }
}
