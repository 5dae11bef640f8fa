package dev.weir.internal.fair;

/** The {@code max-active} of one task name, or no limit. */
final class Cap {

    final int max;

    /** Deferred, queued or running. */
    int held;

    int running;

    Cap(int max) {
        this.max = max;
    }

    boolean isLimited() {
        return max != Integer.MAX_VALUE;
    }

    boolean isReached() {
        return running >= max;
    }
}
