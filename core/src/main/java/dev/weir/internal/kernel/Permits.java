package dev.weir.internal.kernel;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The pool's limit. A worker holds a permit for as long as it is busy, and a caller for the length of its call. A permit is taken only
 * while fewer than the limit are held. It may then pass straight from whoever took it to a waiting call.
 *
 * <p>The calls are counted too, since they hold slots but need no worker.
 */
final class Permits {

    private static final long PERMIT = 1;
    private static final long CALLER = 1L << 32;

    /** The permits that are held in the low half, and the calls that run in the high half. So a call that finds a permit counts both at once. */
    private final AtomicLong state = new AtomicLong();

    private final AtomicInteger waitingCalls = new AtomicInteger();

    boolean tryAcquire(int limit) {
        return tryAdd(PERMIT, limit);
    }

    void release() {
        state.getAndAdd(-PERMIT);
    }

    boolean tryAcquireAsCaller(int limit) {
        return tryAdd(PERMIT + CALLER, limit);
    }

    void releaseAsCaller() {
        state.getAndAdd(-PERMIT - CALLER);
    }

    private boolean tryAdd(long change, int limit) {
        for (long seen = state.get(); (int) seen < limit; seen = state.get()) {
            if (state.compareAndSet(seen, seen + change)) {
                return true;
            }
        }
        return false;
    }

    void beginWait() {
        waitingCalls.incrementAndGet();
    }

    /** For a moment the call is in neither count, which can only make the pool start a worker too many. */
    void endWait(boolean granted) {
        waitingCalls.decrementAndGet();
        if (granted) {
            state.getAndAdd(CALLER);
        }
    }

    /** For a call that has run on the permit of a blocked thread. */
    void endLoan() {
        state.getAndAdd(-CALLER);
    }

    int held() {
        return (int) state.get();
    }

    /** The calls that run. */
    int callers() {
        return (int) (state.get() >> 32);
    }

    /** The calls that run or wait. */
    int calls() {
        return callers() + waitingCalls.get();
    }
}
