package dev.weir.benchmarks.sharing;

import dev.weir.Priority;
import java.util.Collection;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongPredicate;

/** One group's open-loop arrivals. Its tasks block for half to one and a half times their mean. */
final class Source {

    final Priority priority;

    private final double gapNanos;
    private final double meanNanos;
    private final LongPredicate activeAt;
    private final Queue<Long> latencies = new ConcurrentLinkedQueue<>();
    private final LongAdder busyNanos = new LongAdder();
    private final LongAdder finished = new LongAdder();
    private long offered;
    private long next;

    /** {@code threads} is how many it would keep busy, while it is active at that time since the start. */
    Source(Priority priority, double threads, double meanMillis, LongPredicate activeAt) {
        this.priority = priority;
        this.meanNanos = meanMillis * 1e6;
        this.gapNanos = meanNanos / threads;
        this.activeAt = activeAt;
    }

    /** Submits what is due, and returns when the next task is. Times are since {@code origin}. */
    long submitDue(Executor executor, Random random, long origin, long from, long to) {
        for (long now = System.nanoTime() - origin; next <= now; next += (long) (random.nextExponential() * gapNanos)) {
            if (!activeAt.test(next)) {
                continue;
            }
            long arrival = now;
            long nanos = (long) (meanNanos * (0.5 + random.nextDouble()));
            offered += arrival >= from && arrival < to ? 1 : 0;
            try {
                executor.execute(() -> run(nanos, origin, arrival, from, to));
            } catch (RejectedExecutionException refused) {
                // It counts as offered, and never as done.
            }
        }
        return next;
    }

    private void run(long nanos, long origin, long arrival, long from, long to) {
        long start = System.nanoTime() - origin;
        LockSupport.parkNanos(nanos);
        long end = System.nanoTime() - origin;
        busyNanos.add(Math.max(0, Math.min(end, to) - Math.max(start, from)));
        finished.add(end >= from && end < to ? 1 : 0);
        if (arrival >= from && arrival < to && !Thread.currentThread().isInterrupted()) {
            latencies.add(end - arrival);
        }
    }

    long offered() {
        return offered;
    }

    long finished() {
        return finished.sum();
    }

    long busyNanos() {
        return busyNanos.sum();
    }

    Collection<Long> latencies() {
        return latencies;
    }
}
