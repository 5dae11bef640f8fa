package dev.weir.internal.kernel;

import dev.weir.internal.time.Clock;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Where submitters wait for a slot under the {@code block} policy.
 *
 * <p>A submitter joins the queue and then tries again; a worker frees a slot and then looks at the queue. So one sees the
 * other. Only the first one is woken, and it wakes the next as it leaves.
 */
final class BlockedSubmitters {

    private final Queue<Thread> waiting = new ConcurrentLinkedQueue<>();

    /** Spares workers a look at the queue, which is nearly always empty. */
    private final AtomicInteger length = new AtomicInteger();

    /** Tries whenever there may be room, and tells whether that worked in time. */
    boolean await(BooleanSupplier attempt, long nanos) throws InterruptedException {
        long deadline = Clock.after(Clock.now(), nanos);
        waiting.add(Thread.currentThread());
        length.incrementAndGet();
        try {
            while (!attempt.getAsBoolean()) {
                long left = deadline - Clock.now();
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                if (left <= 0) {
                    return false;
                }
                // The first one may need room of another kind than we do, such as behind a key.
                LockSupport.parkNanos(this, Math.min(left, Limits.TICK));
            }
            return true;
        } finally {
            waiting.remove(Thread.currentThread());
            length.decrementAndGet();
            wakeFirst();
        }
    }

    void wakeFirst() {
        if (length.get() > 0) {
            LockSupport.unpark(waiting.peek());
        }
    }

    void wakeAll() {
        waiting.forEach(LockSupport::unpark);
    }
}
