package dev.weir.internal.time;

import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;

/**
 * Short-lived daemon threads for errands that may reach user code but belong on no worker. Failing a future is one: it
 * runs the future's callbacks, which must hold up neither the timer nor each other.
 */
public final class Couriers implements Executor {

    private static final int MOST = 64;

    /** Futures that fail each other through callbacks nest; this many levels fit any stack. */
    private static final int DEEPEST = 32;

    private static final ThreadLocal<int[]> DEPTH = ThreadLocal.withInitial(() -> new int[1]);

    private final ForkJoinPool threads;

    public Couriers(String pool, ClassLoader loader) {
        var factory = new ForkJoinWorkers(() -> "weir-courier-" + pool, true, loader);
        threads = new ForkJoinPool(MOST, factory, null, true, 0, MOST, 1, full -> true, 2, TimeUnit.SECONDS);
    }

    @Override
    public void execute(Runnable errand) {
        threads.execute(errand);
    }

    /** Runs the errand on this thread, unless that is a timer thread or is already deep in such errands. */
    public void runSafely(Runnable errand) {
        int[] depth = DEPTH.get();
        if (depth[0] >= DEEPEST || Timekeeper.isCurrentThread()) {
            execute(errand);
            return;
        }
        depth[0]++;
        try {
            errand.run();
        } finally {
            depth[0]--;
        }
    }
}
