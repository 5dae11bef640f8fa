package dev.weir.internal.stats;

import dev.weir.Histogram;
import java.util.Collection;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.DoubleAdder;

/** A live histogram. Workers can share one because {@link Sampler} keeps the rate of writes low. */
final class Recorder {

    private final AtomicLongArray counts = new AtomicLongArray(Buckets.COUNT);

    /** A double, since a million waiting tasks would overflow a long of nanoseconds within three hours. */
    private final DoubleAdder totalNanos = new DoubleAdder();

    void record(long nanos, int weight) {
        long duration = Math.max(0, nanos);
        counts.getAndAdd(Buckets.of(duration), weight);
        totalNanos.add((double) duration * weight);
    }

    long count() {
        long count = 0;
        for (int bucket = 0; bucket < Buckets.COUNT; bucket++) {
            count += counts.getOpaque(bucket);
        }
        return count;
    }

    double totalNanos() {
        return totalNanos.sum();
    }

    static Histogram merge(Collection<Recorder> recorders) {
        long[] counts = new long[Buckets.COUNT];
        double totalNanos = 0;
        for (Recorder recorder : recorders) {
            for (int bucket = 0; bucket < counts.length; bucket++) {
                counts[bucket] += recorder.counts.getOpaque(bucket);
            }
            totalNanos += recorder.totalNanos();
        }
        for (int bucket = 1; bucket < counts.length; bucket++) {
            counts[bucket] += counts[bucket - 1];
        }
        return new FrozenHistogram(counts, totalNanos);
    }
}
