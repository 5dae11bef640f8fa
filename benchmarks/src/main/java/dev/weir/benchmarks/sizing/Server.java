package dev.weir.benchmarks.sizing;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.DoubleSupplier;
import java.util.function.IntSupplier;

/** Serves so many calls at once, and queues the rest. That number may change with time. */
final class Server implements Downstream {

    private final IntSupplier capacity;
    private final DoubleSupplier millis;
    private final ReentrantLock lock = new ReentrantLock(true);
    private final Condition room = lock.newCondition();
    private int serving;

    Server(IntSupplier capacity, DoubleSupplier millis) {
        this.capacity = capacity;
        this.millis = millis;
    }

    @Override
    public void call() throws InterruptedException {
        lock.lockInterruptibly();
        try {
            for (boolean behindOthers = lock.hasWaiters(room);
                    behindOthers || serving >= capacity.getAsInt();
                    behindOthers = false) {
                // Nothing signals the end of an outage. Otherwise a waiter keeps its place.
                room.await(capacity.getAsInt() == 0 ? 1 : Integer.MAX_VALUE, SECONDS);
            }
            serving++;
            if (serving < capacity.getAsInt()) {
                room.signal();
            }
        } finally {
            lock.unlock();
        }
        Downstream.sleep(millis.getAsDouble());
        lock.lock();
        try {
            serving--;
            if (serving < capacity.getAsInt()) {
                room.signal();
            }
        } finally {
            lock.unlock();
        }
    }
}
