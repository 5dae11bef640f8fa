package dev.weir.autoconfigure.metrics;

import java.time.Duration;

/** Durations in the unit of metrics. A busy pool's total time overflows a long of nanoseconds. */
final class Seconds {

    private Seconds() {}

    static double in(Duration duration) {
        return duration.toSeconds() + duration.toNanosPart() / 1e9;
    }
}
