package dev.weir.internal.stats;

import dev.weir.Histogram;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What a {@link HistogramRecorder} held when it was read. */
final class HistogramSnapshot implements Histogram {

    /** For each bucket, how many durations lie in it or below. */
    private final long[] upTo;

    private final double totalNanos;

    HistogramSnapshot(long[] upTo, double totalNanos) {
        this.upTo = upTo;
        this.totalNanos = totalNanos;
    }

    @Override
    public long count() {
        return below(upTo.length);
    }

    private long below(int bucket) {
        return bucket == 0 ? 0 : upTo[bucket - 1];
    }

    @Override
    public Duration total() {
        return Duration.ofSeconds((long) (totalNanos / 1e9), (long) (totalNanos % 1e9));
    }

    @Override
    public List<Duration> bounds() {
        return Buckets.DURATIONS;
    }

    @Override
    public long countUpTo(Duration bound) {
        return below(Buckets.upTo(TimeUnit.NANOSECONDS.convert(bound)));
    }

    @Override
    public Duration percentile(double share) {
        if (!(share >= 0 && share <= 1)) {
            throw new IllegalArgumentException("The share is " + share + ", but must be from 0 to 1");
        }
        double rank = share * count();
        for (int bucket = 0; bucket < upTo.length; bucket++) {
            long inside = upTo[bucket] - below(bucket);
            if (inside > 0 && rank <= upTo[bucket]) {
                long lower = Buckets.lowerBound(bucket);
                long width = Buckets.upperBound(bucket) - lower;
                return Duration.ofNanos(lower + Math.round(width * (rank - below(bucket)) / inside));
            }
        }
        return Duration.ZERO;
    }

    @Override
    public Histogram since(Histogram earlier) {
        var before = (HistogramSnapshot) earlier;
        long[] difference = new long[upTo.length];
        Arrays.setAll(difference, bucket -> upTo[bucket] - before.upTo[bucket]);
        return new HistogramSnapshot(difference, totalNanos - before.totalNanos);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof HistogramSnapshot that
                && Arrays.equals(upTo, that.upTo)
                && total().equals(that.total());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(upTo);
    }

    @Override
    public String toString() {
        return "Histogram[count=" + count() + ", p50=" + percentile(0.5) + ", p99=" + percentile(0.99) + "]";
    }
}
