package dev.weir.faults;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/** Makes threads meet in narrow windows. */
final class Races {

    private Races() {}

    /** Spins for a random time up to this long, so that repeated rounds sweep across a window. */
    static void jitter(int mostMicros) {
        long end = System.nanoTime() + ThreadLocalRandom.current().nextLong(1000L * mostMicros);
        while (System.nanoTime() - end < 0) {
            Thread.onSpinWait();
        }
    }

    /** Starts the action on a thread of its own. */
    static CompletableFuture<Void> beside(Runnable action) {
        return CompletableFuture.runAsync(action, task -> new Thread(task).start());
    }
}
