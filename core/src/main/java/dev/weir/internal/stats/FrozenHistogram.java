package dev.weir.internal.stats;

import dev.weir.Histogram;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What a {@link Recorder} held when it was read. */
final class FrozenHistogram implements Histogram {

    private final long[] counts;
    private final long count;
    private final double totalNanos;

    FrozenHistogram(long[] counts, double totalNanos) {
        this.counts = counts;
        this.count = Arrays.stream(counts).sum();
        this.totalNanos = totalNanos;
    }

    @Override
    public long count() {
        return count;
    }

    @Override
    public Duration total() {
        return Duration.ofSeconds((long) (totalNanos / 1e9), (long) (totalNanos % 1e9));
    }

    @Override
    public long countUpTo(Duration bound) {
        return Arrays.stream(counts, 0, Buckets.upTo(TimeUnit.NANOSECONDS.convert(bound)))
                .sum();
    }

    @Override
    public Duration percentile(double share) {
        if (!(share >= 0 && share <= 1)) {
            throw new IllegalArgumentException("The share is " + share + ", but must be from 0 to 1");
        }
        double rank = share * count;
        for (int bucket = 0; bucket < counts.length; bucket++) {
            if (counts[bucket] > 0 && rank <= counts[bucket]) {
                long lower = Buckets.lowerBound(bucket);
                long width = Buckets.upperBound(bucket) - lower;
                return Duration.ofNanos(lower + Math.round(width * rank / counts[bucket]));
            }
            rank -= counts[bucket];
        }
        return Duration.ZERO;
    }

    @Override
    public Histogram since(Histogram earlier) {
        var before = (FrozenHistogram) earlier;
        long[] difference = new long[counts.length];
        Arrays.setAll(difference, bucket -> counts[bucket] - before.counts[bucket]);
        return new FrozenHistogram(difference, totalNanos - before.totalNanos);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FrozenHistogram that
                && Arrays.equals(counts, that.counts)
                && total().equals(that.total());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(counts);
    }

    @Override
    public String toString() {
        return "Histogram[count=" + count + ", p50=" + percentile(0.5) + ", p99=" + percentile(0.99) + "]";
    }
}
