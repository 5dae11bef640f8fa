package dev.weir.internal.monitor;

import java.util.concurrent.TimeUnit;

/** Tells whether a number keeps growing: it has reached a new peak in four different seconds, and has not stopped doing so. */
final class CountTrend {

    private static final int RISES = 4;
    private static final long BETWEEN_RISES = TimeUnit.SECONDS.toNanos(1);

    private int peak;
    private int rises;
    private long firstAt;
    private long lastAt;

    boolean update(int number, long now) {
        if (2 * number <= peak) {
            peak = number;
            rises = 0;
        } else if (number > peak && (rises == 0 || now - lastAt >= BETWEEN_RISES)) {
            peak = number;
            firstAt = rises++ == 0 ? now : firstAt;
            lastAt = now;
        }
        return rises >= RISES && now - lastAt <= lastAt - firstAt;
    }
}
