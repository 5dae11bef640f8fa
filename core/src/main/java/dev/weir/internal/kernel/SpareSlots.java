package dev.weir.internal.kernel;

import dev.weir.internal.util.ThreadStripe;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The slots of cancelled timers, kept by the cancelling thread for its next ones. Most timers are timeouts that never fire, so most
 * then touch no counter that other threads write.
 *
 * <p>Each stripe is one word: how many slots it has now, how many it has handed out again, and in the sign bit whether it is closed.
 */
final class SpareSlots {

    static final long NONE = -1;

    private static final int BITS = 4;
    private static final long MOST = (1 << BITS) - 1;
    private static final long REUSED = 1 << BITS;
    private static final long CLOSED = Long.MIN_VALUE;
    private static final int SPACING = 16;

    private final AtomicLongArray words = new AtomicLongArray((ThreadStripe.COUNT + 1) * SPACING);

    /** False if the stripe is full, closed or in use. */
    boolean tryKeep() {
        int index = indexOf(ThreadStripe.current());
        long seen = words.get(index);
        return seen >= 0 && (seen & MOST) < MOST && words.compareAndSet(index, seen, seen + 1);
    }

    /** Returns the serial number of the reuse within its stripe, or {@link #NONE}. */
    long tryReuse() {
        int index = indexOf(ThreadStripe.current());
        long seen = words.get(index);
        return seen > 0 && (seen & MOST) > 0 && words.compareAndSet(index, seen, seen - 1 + REUSED)
                ? seen >>> BITS
                : NONE;
    }

    /** Takes the slots out of one stripe, and returns their number. */
    int takeAll(int stripe) {
        long seen = words.get(indexOf(stripe));
        while ((seen & MOST) > 0 && !words.compareAndSet(indexOf(stripe), seen, seen & ~MOST)) {
            seen = words.get(indexOf(stripe));
        }
        return (int) (seen & MOST);
    }

    void close() {
        for (int stripe = 0; stripe < ThreadStripe.COUNT; stripe++) {
            words.getAndUpdate(indexOf(stripe), word -> word | CLOSED);
        }
    }

    long reused() {
        return sum(false);
    }

    long reusedOrSpare() {
        return sum(true);
    }

    private long sum(boolean withSpare) {
        long sum = 0;
        for (int stripe = 0; stripe < ThreadStripe.COUNT; stripe++) {
            long word = words.get(indexOf(stripe));
            sum += ((word & ~CLOSED) >>> BITS) + (withSpare ? word & MOST : 0);
        }
        return sum;
    }

    private static int indexOf(int stripe) {
        return (stripe + 1) * SPACING;
    }
}
