package dev.weir.internal.future;

import dev.weir.internal.time.Clock;
import dev.weir.internal.worker.Awaitable;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.locks.LockSupport;

/**
 * The threads that are parked on one future. A waiter adds itself and then reads the flag; the future sets the flag and
 * then reads the queue. So one sees the other.
 */
final class Waiters {

    private final Queue<Thread> threads = new ConcurrentLinkedQueue<>();
    private volatile boolean released;

    /** As {@link Awaitable#park}. */
    void park(long nanos) {
        if (released) {
            return;
        }
        threads.add(Thread.currentThread());
        try {
            // So that a ForkJoinPool, such as the common one, can make up for this thread.
            ForkJoinPool.managedBlock(new ForkJoinPool.ManagedBlocker() {
                @Override
                public boolean block() {
                    if (nanos == Clock.NEVER) {
                        LockSupport.park(Waiters.this);
                    } else {
                        LockSupport.parkNanos(Waiters.this, nanos);
                    }
                    return true;
                }

                @Override
                public boolean isReleasable() {
                    return released;
                }
            });
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            if (!released) {
                threads.remove(Thread.currentThread());
            }
        }
    }

    boolean isEmpty() {
        return threads.isEmpty();
    }

    /** Call once the future is done, or a waiter would spin until it is. */
    void release() {
        released = true;
        for (Thread thread = threads.poll(); thread != null; thread = threads.poll()) {
            LockSupport.unpark(thread);
        }
    }
}
