package dev.weir.autoconfigure.metrics;

import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;

/** The buckets of wait and run time, which are the same in every registry. */
final class ExportedBuckets {

    /** 1, 2.5 and 5 times each power of ten from 100 microseconds to 500 seconds, where the pool's counts are exact. */
    static final List<Duration> BOUNDS = LongStream.iterate(10_000, unit -> unit * 10)
            .limit(7)
            .flatMap(unit -> LongStream.of(10 * unit, 25 * unit, 50 * unit))
            .mapToObj(Duration::ofNanos)
            .toList();

    private ExportedBuckets() {}
}
