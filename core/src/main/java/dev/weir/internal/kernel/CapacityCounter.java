package dev.weir.internal.kernel;

import dev.weir.internal.stats.Counter;
import dev.weir.internal.util.ThreadStripe;

/**
 * The pool's bound. A task holds a slot from admission to its end, whether it waits or runs, so the bound does not
 * depend on how quickly a worker wakes. Those that wait for a key or a time are also counted as deferred.
 *
 * <p>A {@linkplain SpareSlots spare slot} stays in both counters, and the readings leave it out. Spare slots are gathered before anything is
 * refused, so the bound stays exact.
 *
 * <p>A reading that races with changes errs towards more tasks that need a thread.
 */
final class CapacityCounter {

    static final long REFUSED = BoundedCounter.REFUSED;

    private final BoundedCounter held;
    private final BoundedCounter deferred;

    /** Tasks that were offered but claimed no slot of their own. */
    private final Counter withoutSlot = new Counter();

    private final SpareSlots spare = new SpareSlots();
    private volatile boolean keepsSpares;

    /** {@code onContention} is run by a submitter that has lost a claim to another. */
    CapacityCounter(Runnable onContention) {
        held = new BoundedCounter(onContention);
        deferred = new BoundedCounter(onContention);
    }

    /** Returns the serial number of the claim, or {@link #REFUSED} if the pool is full or closed. */
    long tryClaim(long bound) {
        return tryEnter(held, bound);
    }

    private long tryEnter(BoundedCounter counter, long limit) {
        long ticket = counter.tryEnter(limit);
        if (ticket != REFUSED || !keepsSpares) {
            return ticket;
        }
        gatherSpares();
        return counter.tryEnter(limit);
    }

    /** Under a lock, so that nobody is refused while another thread has the slots in its hands. */
    private synchronized void gatherSpares() {
        for (int stripe = 0; stripe < ThreadStripe.COUNT; stripe++) {
            for (int left = spare.takeAll(stripe); left > 0; left--) {
                undefer();
                free();
            }
        }
    }

    /** Does what {@link #undefer} and {@link #free} do, but keeps the slot for this thread's next deferred task. False if it has not. */
    boolean tryKeepSpare() {
        if (!keepsSpares) {
            keepsSpares = true;
        }
        return spare.tryKeep();
    }

    /** Does what {@link #tryDefer} and {@link #tryClaim} do. */
    long tryClaimDeferred(long deferredLimit, long bound) {
        long ticket = keepsSpares && !held.exceeds(bound) && !deferred.exceeds(deferredLimit)
                ? spare.tryReuse()
                : SpareSlots.NONE;
        if (ticket != SpareSlots.NONE) {
            return ticket;
        }
        if (!tryDefer(deferredLimit)) {
            return REFUSED;
        }
        ticket = tryClaim(bound);
        if (ticket == REFUSED) {
            undefer();
        }
        return ticket;
    }

    void free() {
        held.leave();
    }

    boolean tryDefer(long limit) {
        return tryEnter(deferred, limit) != REFUSED;
    }

    void undefer() {
        deferred.leave();
    }

    void close() {
        spare.close();
        held.close();
    }

    boolean isClosed() {
        return held.isClosed();
    }

    /** Whether more than this many slots are held or spare. It is cheaper than {@link #held}. */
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
        return held.entered() + spare.reused();
    }

    /** In this order, a slot that is being gathered is never counted twice. */
    long freed() {
        return held.left() + spare.reusedOrSpare();
    }

    /** Never too low: zero means that it really was empty. */
    long held() {
        long freed = freed();
        return claimed() - freed;
    }

    long deferred() {
        long entered = deferred.entered() + spare.reused();
        return Math.max(0, entered - spare.reusedOrSpare() - deferred.left());
    }

    /** To go with {@link #exceeds}. */
    long deferredOrSpare() {
        return deferred.atLeast();
    }

    /** The tasks that run or wait for a thread. */
    long runnable() {
        return Math.max(0, held.atMost() - deferredOrSpare());
    }
}
