package dev.weir;

import java.time.Duration;
import java.util.List;

/**
 * An immutable distribution of durations. Its buckets are at most a fifth wide, and 1, 2.5 and 5 times each power of
 * ten from a microsecond to 1000 seconds are among their bounds.
 *
 * <p>Every task is timed at up to some tens of thousands a second. Above that, a weighted sample is.
 */
public interface Histogram {

    /** {@return how many durations there are} */
    long count();

    /** {@return the sum of all the durations} */
    Duration total();

    /** {@return the buckets' inclusive upper bounds, in ascending order; the same for every histogram} */
    List<Duration> bounds();

    /**
     * Counts the short durations.
     *
     * @param bound exact if it is a bucket's bound, else rounded down to one
     * @return how many were at most that
     */
    long countUpTo(Duration bound);

    /**
     * Finds a percentile.
     *
     * @param share from 0 to 1
     * @return the duration that this share of tasks stayed within; zero with no task
     * @throws IllegalArgumentException if the share is out of range
     */
    Duration percentile(double share);

    /**
     * Subtracts an earlier reading.
     *
     * @param earlier from the same source
     * @return what was recorded after it
     */
    Histogram since(Histogram earlier);

    /** {@return the mean duration; zero with no task} */
    default Duration mean() {
        return count() == 0 ? Duration.ZERO : total().dividedBy(count());
    }
}
