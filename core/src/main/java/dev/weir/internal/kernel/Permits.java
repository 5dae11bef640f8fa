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

    static final int NUMBERS = Integer.SIZE;
    static final int NONE = -1;

    /** In the low half, how many permits are held. In the high half, a bit for each number that is in use. */
    private final AtomicLong state = new AtomicLong();

    // The calls that have no number.
    private final AtomicInteger waitingCalls = new AtomicInteger();
    private final AtomicInteger runningCalls = new AtomicInteger();

    boolean tryAcquire(int limit) {
        for (long seen = state.get(); (int) seen < limit; seen = state.get()) {
            if (state.compareAndSet(seen, seen + 1)) {
                return true;
            }
        }
        return false;
    }

    void release() {
        state.getAndDecrement();
    }

    /** For a call. Returns a number below {@link #NUMBERS} that no other holder has, or {@link #NONE}. */
    int tryAcquireNumbered(int limit) {
        while (true) {
            long seen = state.get();
            int number = Integer.numberOfTrailingZeros(~numbersIn(seen));
            if ((int) seen >= limit || number == NUMBERS) {
                return NONE;
            }
            if (state.compareAndSet(seen, seen + numbered(number))) {
                return number;
            }
        }
    }

    void releaseNumbered(int number) {
        state.getAndAdd(-numbered(number));
    }

    private static long numbered(int number) {
        return (1L << (Integer.SIZE + number)) + 1;
    }

    private static int numbersIn(long state) {
        return (int) (state >>> Integer.SIZE);
    }

    /** A call leaves one count before it enters the other. Being in neither can only make the pool start a worker too many. */
    void countWaitingCall(int change) {
        waitingCalls.getAndAdd(change);
    }

    void countRunningCall(int change) {
        runningCalls.getAndAdd(change);
    }

    boolean hasWaitingCalls() {
        return waitingCalls.get() > 0;
    }

    int held() {
        return (int) state.get();
    }

    int runningCalls() {
        return runningCalls.get() + Integer.bitCount(numbersIn(state.get()));
    }

    int calls() {
        return runningCalls() + waitingCalls.get();
    }
}
