package dev.weir.internal.spin;

import java.util.concurrent.locks.ReentrantLock;

/**
 * A lock for short sections, which spins before it parks. A thread that parked at once would take far longer to wake than the holder takes
 * to leave, and threads with a few microseconds of work between their sections would end up running one at a time.
 */
@SuppressWarnings("serial")
public final class SpinningLock extends ReentrantLock {

    private static final long SPIN = 2_000;

    @Override
    public void lock() {
        if (!tryLock() && !spin()) {
            super.lock();
        }
    }

    private boolean spin() {
        long start = System.nanoTime();
        do {
            Thread.onSpinWait();
            if (!isLocked() && tryLock()) {
                return true;
            }
        } while (System.nanoTime() - start < SPIN);
        return false;
    }
}
