package dev.weir.internal.stats;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** The bounds that all histograms share. They are decimal, so that round bounds in Prometheus are exact. */
final class Buckets {

    private static final long[] HUNDREDTHS = {
        100, 120, 140, 160, 180, 200, 225, 250, 300, 350, 400, 450, 500, 600, 700, 800, 900
    };

    /** Inclusive upper bounds in nanoseconds, from a microsecond to 9000 seconds. One more bucket takes the rest. */
    private static final long[] BOUNDS = LongStream.iterate(10, unit -> unit * 10)
            .limit(10)
            .flatMap(unit -> Arrays.stream(HUNDREDTHS).map(step -> step * unit))
            .toArray();

    static final int COUNT = BOUNDS.length + 1;

    static final List<Duration> DURATIONS =
            Arrays.stream(BOUNDS).mapToObj(Duration::ofNanos).toList();

    private Buckets() {}

    static int of(long nanos) {
        int found = Arrays.binarySearch(BOUNDS, nanos);
        return found >= 0 ? found : -found - 1;
    }

    /** How many buckets hold only durations of at most {@code nanos}. */
    static int upTo(long nanos) {
        return of(nanos == Long.MAX_VALUE ? nanos : nanos + 1);
    }

    static long lowerBound(int bucket) {
        return bucket == 0 ? 0 : BOUNDS[bucket - 1];
    }

    static long upperBound(int bucket) {
        return BOUNDS[Math.min(bucket, BOUNDS.length - 1)];
    }
}
