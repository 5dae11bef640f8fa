package dev.weir.internal.util;

/** Spreads threads over a few copies of something, so that they seldom write the same cache line. */
public final class ThreadStripe {

    public static final int COUNT = 8;

    private ThreadStripe() {}

    /** Below {@link #COUNT}, and always the same for one thread. */
    public static int current() {
        return (int) Thread.currentThread().getId() & (COUNT - 1);
    }
}
