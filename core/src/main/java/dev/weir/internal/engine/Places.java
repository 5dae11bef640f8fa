package dev.weir.internal.engine;

/**
 * The pool's bound. A task holds a place from admission to its end, whether it waits or runs, so the bound does not
 * depend on how quickly a worker wakes. Those that wait for a key or a time are also counted as parked.
 *
 * <p>A reading that races with changes errs towards more tasks that need a thread.
 */
final class Places {

    static final long REFUSED = Gauge.REFUSED;

    private final Gauge held;
    private final Gauge parked;

    /** {@code onContention} is run by a submitter that has lost a claim to another. */
    Places(Runnable onContention) {
        held = new Gauge(onContention);
        parked = new Gauge(onContention);
    }

    /** Returns the serial number of the claim, or {@link #REFUSED} if the pool is full or closed. */
    long tryClaim(long bound) {
        return held.tryEnter(bound);
    }

    void free() {
        held.leave();
    }

    boolean tryPark(long limit) {
        return parked.tryEnter(limit) != REFUSED;
    }

    void unpark() {
        parked.leave();
    }

    void close() {
        held.close();
    }

    boolean isClosed() {
        return held.isClosed();
    }

    /** Whether more than this many places are held. It is cheaper than {@link #held}. */
    boolean exceed(long limit) {
        return held.exceeds(limit);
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

    long parked() {
        return parked.atLeast();
    }
}
