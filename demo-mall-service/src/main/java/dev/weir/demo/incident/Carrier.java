package dev.weir.demo.incident;

import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;

/** A simulated service that works on a limited number of calls at once. Further calls wait their turn inside it. */
final class Carrier {

    private static final long CALL_MILLIS = 25;

    private final Slots slots = new Slots();
    private int capacity;

    Result printLabel() {
        try {
            slots.acquire();
            try {
                Thread.sleep(CALL_MILLIS);
                return Result.COMPLETE;
            } finally {
                slots.release();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("Interrupted");
        }
    }

    synchronized int capacity() {
        return capacity;
    }

    /** The most calls that it can answer in a second. */
    long bestRate() {
        return capacity() * 1000L / CALL_MILLIS;
    }

    /** Calls that have begun are finished first. */
    synchronized void setCapacity(int calls) {
        slots.add(calls - capacity);
        capacity = calls;
    }

    private static final class Slots extends Semaphore {

        private static final long serialVersionUID = 1;

        Slots() {
            super(0, true);
        }

        void add(int count) {
            if (count < 0) {
                reducePermits(-count);
            } else {
                release(count);
            }
        }
    }
}
