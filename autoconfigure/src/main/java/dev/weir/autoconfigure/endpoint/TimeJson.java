package dev.weir.autoconfigure.endpoint;

import dev.weir.Histogram;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A distribution of durations as JSON, since the pool was built.
 *
 * @param buckets those that are not empty; the difference of two readings gives the percentiles in between, so the
 *     server keeps nothing for any reader
 */
record TimeJson(
        long count,
        double meanMs,
        double p50Ms,
        double p90Ms,
        double p99Ms,
        @Nullable List<Bucket> buckets) {

    record Bucket(double fromMs, double toMs, long count) {}

    static TimeJson of(Histogram times, boolean withBuckets) {
        return new TimeJson(
                times.count(),
                Json.millis(times.mean()),
                Json.millis(times.percentile(0.5)),
                Json.millis(times.percentile(0.9)),
                Json.millis(times.percentile(0.99)),
                withBuckets ? buckets(times) : null);
    }

    private static List<Bucket> buckets(Histogram times) {
        List<Bucket> buckets = new ArrayList<>();
        Duration from = Duration.ZERO;
        long below = 0;
        for (Duration to : times.bounds()) {
            long upTo = times.countUpTo(to);
            if (upTo > below) {
                buckets.add(new Bucket(Json.millis(from), Json.millis(to), upTo - below));
            }
            from = to;
            below = upTo;
        }
        return buckets;
    }
}
