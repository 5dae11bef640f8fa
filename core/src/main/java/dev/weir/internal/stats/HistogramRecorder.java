package dev.weir.internal.stats;

import dev.weir.Histogram;
import java.util.Collection;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/** A live histogram. Workers can share one because {@link Sampler} keeps the rate of writes low. */
final class HistogramRecorder {

    private final AtomicLongArray counts = new AtomicLongArray(Buckets.COUNT);

    // Doubles, since a million waiting tasks would overflow a long of nanoseconds within three hours.
    // A DoubleAdder would need memory.
    private final AtomicLong totalNanos = new AtomicLong();
    private final AtomicLong totalSquares = new AtomicLong();

    void record(long nanos, int weight) {
        long duration = Math.max(0, nanos);
        counts.getAndAdd(Buckets.of(duration), weight);
        add(totalNanos, (double) duration * weight);
        add(totalSquares, (double) duration * duration * weight);
    }

    private static void add(AtomicLong bits, double amount) {
        long seen;
        do {
            seen = bits.get();
        } while (!bits.compareAndSet(seen, Double.doubleToRawLongBits(Double.longBitsToDouble(seen) + amount)));
    }

    private static double read(AtomicLong bits) {
        return Double.longBitsToDouble(bits.get());
    }

    RunTotals totals() {
        return new RunTotals(totalsUpTo(Long.MAX_VALUE).count(), read(totalNanos), read(totalSquares));
    }

    /** The sums are estimates from the buckets. */
    RunTotals totalsUpTo(long limit) {
        long count = 0;
        double nanos = 0;
        double squares = 0;
        for (int bucket = 0, end = limit == Long.MAX_VALUE ? Buckets.COUNT : Buckets.upTo(limit);
                bucket < end;
                bucket++) {
            long inside = counts.getOpaque(bucket);
            count += inside;
            double middle = (Buckets.lowerBound(bucket) + Buckets.upperBound(bucket)) / 2.0;
            nanos += inside * middle;
            squares += inside * middle * middle;
        }
        return new RunTotals(count, nanos, squares);
    }

    static Histogram merge(Collection<HistogramRecorder> recorders) {
        long[] counts = new long[Buckets.COUNT];
        double totalNanos = 0;
        for (HistogramRecorder recorder : recorders) {
            for (int bucket = 0; bucket < counts.length; bucket++) {
                counts[bucket] += recorder.counts.getOpaque(bucket);
            }
            totalNanos += read(recorder.totalNanos);
        }
        for (int bucket = 1; bucket < counts.length; bucket++) {
            counts[bucket] += counts[bucket - 1];
        }
        return new HistogramSnapshot(counts, totalNanos);
    }
}
