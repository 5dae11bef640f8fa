package dev.weir.internal.sizing;

import java.util.concurrent.TimeUnit;

/**
 * Tells whether a new pool may run its first trials upwards from a few threads, and not downwards from {@code max-size}. That
 * spares the downstream an overload which takes long to drain. It delays the first tasks, so it is only for callers that wait
 * for the pool anyway: they hold more tasks than {@code max-size}, and add one when one ends.
 */
final class ColdStart {

    /** How long the first tasks may take to arrive. */
    private static final long ARRIVING = TimeUnit.MILLISECONDS.toNanos(50);

    /** At a lower rate, the first measurement would take too long. */
    private static final long NANOS_PER_SUCCESS = TimeUnit.MILLISECONDS.toNanos(30);

    private double firstHeld;

    boolean mayGoOn(Period soFar, Period latest, int max) {
        if (soFar.nanos() < ARRIVING) {
            firstHeld = Math.max(firstHeld, latest.held());
        }
        return firstHeld > max
                && Math.abs(latest.held() - firstHeld) <= 1 + soFar.runs().count() / 4.0
                && soFar.nanos() < NANOS_PER_SUCCESS * (soFar.runs().succeeded() + 3)
                && !latest.late();
    }
}
