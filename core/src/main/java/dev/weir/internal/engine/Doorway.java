package dev.weir.internal.engine;

import dev.weir.internal.time.Clock;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Where submitters wait for a place under the {@code block} policy.
 *
 * <p>A submitter joins the line and then tries again; a worker frees a place and then looks at the line. So one sees the
 * other. Only the first in line is woken, and it wakes the next as it leaves.
 */
final class Doorway {

    private final Queue<Thread> line = new ConcurrentLinkedQueue<>();

    /** Spares workers a look at the line, which is nearly always empty. */
    private final AtomicInteger length = new AtomicInteger();

    /** Tries whenever there may be room, and tells whether that worked in time. */
    boolean await(BooleanSupplier attempt, long nanos) throws InterruptedException {
        long deadline = Clock.after(Clock.now(), nanos);
        line.add(Thread.currentThread());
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
                // The first in line may need room of another kind than we do, such as behind a key.
                LockSupport.parkNanos(this, Math.min(left, Tuning.TICK));
            }
            return true;
        } finally {
            line.remove(Thread.currentThread());
            length.decrementAndGet();
            wakeFirst();
        }
    }

    void wakeFirst() {
        if (length.get() > 0) {
            LockSupport.unpark(line.peek());
        }
    }

    void wakeAll() {
        line.forEach(LockSupport::unpark);
    }
}
