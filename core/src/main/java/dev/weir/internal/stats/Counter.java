package dev.weir.internal.stats;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** A {@code LongAdder} that still counts when contention finds the heap full. */
public final class Counter {

    private final LongAdder striped = new LongAdder();
    private final AtomicLong overflow = new AtomicLong();

    public void increment() {
        try {
            striped.increment();
        } catch (OutOfMemoryError noCell) {
            overflow.incrementAndGet();
        }
    }

    public long sum() {
        return striped.sum() + overflow.get();
    }
}
