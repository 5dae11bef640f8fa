package dev.weir.internal.stats;

/**
 * Decides which tasks are timed. Three clock readings cost more than all the rest of a tiny task, so at a high rate only
 * one task in {@value #STRIDE} is timed, and stands for that many.
 */
public final class Sampler {

    /** A prime, so that a repeating pattern of tasks is sampled evenly. */
    private static final int STRIDE = 61;

    private static final double HIGH_RATE_PER_NANO = 30_000 / 1e9;

    private volatile boolean highRate;
    private long lastEnded;
    private volatile long lastAt;

    /** How many tasks the one with this serial number stands for; 0 if it is not to be timed. */
    public int weightOf(long ticket) {
        if (!highRate) {
            return 1;
        }
        return ticket % STRIDE == 0 ? STRIDE : 0;
    }

    public boolean isHighRate() {
        return highRate;
    }

    public long observedAt() {
        return lastAt;
    }

    /** At least how many tasks end in this time, as far as the last observation tells. */
    public long surelyEndWithin(long nanos) {
        return highRate ? (long) (HIGH_RATE_PER_NANO * nanos) : 0;
    }

    /** Goes by tasks ended, so that a burst of slow tasks is timed in full. One thread calls this. */
    public void observe(long ended, long now) {
        highRate = ended - lastEnded > HIGH_RATE_PER_NANO * (now - lastAt);
        lastEnded = ended;
        lastAt = now;
    }
}
