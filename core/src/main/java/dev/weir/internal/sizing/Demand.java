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

    private static final long OVERLOADED_FOR = TimeUnit.SECONDS.toNanos(1);

    private long sinceOverload = OVERLOADED_FOR;

    /** How many threads the tasks could have taken lately. */
    private double usual;

    /**
     * Returns whether the new tasks are more than chance, and would take a quarter of the threads that a fixed pool had free.
     *
     * @param limited whether the limit was below {@code max-size}
     */
    boolean add(Period latest, boolean limited, int max) {
        sinceOverload += latest.nanos();
        double current = sinceOverload < OVERLOADED_FOR ? Math.max(max, latest.held()) : latest.held();
        double within = current > usual ? RISES_WITHIN : FALLS_WITHIN;
        usual += (current - usual) * Math.min(1, latest.nanos() / within);
        usual = limited ? usual : Math.max(usual, current);
        boolean grown = usual < max && current > usual + Math.sqrt(usual) + (max - usual) / 4;
        if (latest.late()) {
            noteOverload(max); // A pool that turns tasks away holds fewer than it is offered.
        }
        return grown;
    }

    /** More is offered than the downstream can serve, so the tasks that pile up from now on are no news. */
    void noteOverload(int max) {
        sinceOverload = 0;
        usual = Math.max(usual, max);
    }
}
