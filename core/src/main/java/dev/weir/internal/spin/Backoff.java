package dev.weir.internal.spin;

/**
 * Rations attempts that may not pay. After a miss some are skipped, twice as many each time, and hits undo that.
 *
 * <p>Threads share the fields without synchronization. A lost update only moves the next attempt.
 */
final class Backoff {

    private final int maxSkips;
    private int skipsLeft;
    private int skipsAfterMiss;

    Backoff(int maxSkips) {
        this.maxSkips = maxSkips;
    }

    /** Uses up a skip, if one is left. */
    boolean skips() {
        if (skipsLeft <= 0) {
            return false;
        }
        skipsLeft--;
        return true;
    }

    /** Writes nothing while all goes well, so that threads do not fight over this cache line. */
    void hit() {
        if (skipsAfterMiss != 0) {
            skipsAfterMiss /= 2;
        }
    }

    void miss() {
        skipsLeft = skipsAfterMiss;
        skipsAfterMiss = Math.min(2 * skipsAfterMiss + 1, maxSkips);
    }
}
