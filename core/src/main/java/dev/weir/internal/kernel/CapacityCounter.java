package dev.weir.internal.kernel;

import dev.weir.internal.stats.Counter;

/**
 * The pool's bound. A task holds a slot from admission to its end, whether it waits or runs, so the bound does not
 * depend on how quickly a worker wakes. Those that wait for a key or a time are also counted as deferred.
 *
 * <p>A reading that races with changes errs towards more tasks that need a thread.
 */
final class CapacityCounter {

    static final long REFUSED = BoundedCounter.REFUSED;

    private final BoundedCounter held;
    private final BoundedCounter deferred;

    /** Tasks that were offered but claimed no slot of their own. */
    private final Counter withoutSlot = new Counter();

    /** {@code onContention} is run by a submitter that has lost a claim to another. */
    CapacityCounter(Runnable onContention) {
        held = new BoundedCounter(onContention);
        deferred = new BoundedCounter(onContention);
    }

    /** Returns the serial number of the claim, or {@link #REFUSED} if the pool is full or closed. */
    long tryClaim(long bound) {
        return held.tryEnter(bound);
    }

    void free() {
        held.leave();
    }

    boolean tryDefer(long limit) {
        return deferred.tryEnter(limit) != REFUSED;
    }

    void undefer() {
        deferred.leave();
    }

    void close() {
        held.close();
    }

    boolean isClosed() {
        return held.isClosed();
    }

    /** Whether more than this many slots are held. It is cheaper than {@link #held}. */
    boolean exceeds(long limit) {
        return held.exceeds(limit);
    }

    void countWithoutSlot() {
        withoutSlot.increment();
    }

    long submitted() {
        return claimed() + withoutSlot.sum();
    }

    long claimed() {
        return held.entered();
    }

    long freed() {
        return held.left();
    }

    long held() {
        return held.atMost();
    }

    long deferred() {
        return deferred.atLeast();
    }
}
