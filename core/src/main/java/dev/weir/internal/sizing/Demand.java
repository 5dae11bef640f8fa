package dev.weir.internal.sizing;

import java.util.concurrent.TimeUnit;

/**
 * Tells when tasks pile up behind a limit although a pool of {@code max-size} would start them at once. Trials are too slow for
 * that: once {@code max-size} parents are queued ahead of their children, no limit can finish them.
 */
final class Demand {

    /** A shorter dip is only the callers' threads being late. */
    private static final double FALLS_WITHIN = (double) TimeUnit.MILLISECONDS.toNanos(100);

    /** Trials keep up with a slower rise. */
    private static final double RISES_WITHIN = (double) TimeUnit.SECONDS.toNanos(4);

    private static final long LATE_FOR = TimeUnit.SECONDS.toNanos(1);

    private long sinceLate = LATE_FOR;

    // How many threads the tasks could take: now, and lately.
    private double current;
    private double usual;

    /** @param limited whether the limit was below {@code max-size} */
    void add(Period latest, boolean limited, int max) {
        // A pool that turns tasks away holds fewer than it is offered.
        sinceLate = latest.late() ? 0 : sinceLate + latest.nanos();
        current = sinceLate < LATE_FOR ? Math.max(max, latest.held()) : latest.held();
        double within = current > usual ? RISES_WITHIN : FALLS_WITHIN;
        usual += (current - usual) * Math.min(1, latest.nanos() / within);
        usual = limited ? usual : Math.max(usual, current);
    }

    /** Whether the new tasks are more than chance, and would take a quarter of the threads that a fixed pool had free. */
    boolean hasGrown(int max) {
        return usual < max && current > usual + Math.sqrt(usual) + (max - usual) / 4;
    }
}
