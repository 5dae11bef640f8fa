package dev.weir;

import java.time.Duration;

/**
 * An immutable distribution of durations. Its buckets are at most a fifth wide, and 1, 2.5 and 5 times each power of
 * ten from a microsecond to 1000 seconds are among their bounds.
 *
 * <p>Every task is timed at up to some tens of thousands a second. Above that, a weighted sample is.
 */
public interface Histogram {

    long count();

    /** The sum of all the durations. */
    Duration total();

    /** How many durations were at most {@code bound}: exact at a bucket's bound, else rounded down to one. */
    long countUpTo(Duration bound);

    /** The duration that this share of tasks, from 0 to 1, stayed within; zero with no task. */
    Duration percentile(double share);

    /** What was recorded after {@code earlier}, which came from the same source. */
    Histogram since(Histogram earlier);

    default Duration mean() {
        return count() == 0 ? Duration.ZERO : total().dividedBy(count());
    }
}
