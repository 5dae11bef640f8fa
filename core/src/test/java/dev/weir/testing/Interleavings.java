package dev.weir.testing;

import java.util.concurrent.atomic.AtomicReference;
import org.jetbrains.lincheck.Lincheck;

/** Has Lincheck run a small program under many schedules. One that throws or hangs fails the test, with its trace. */
public final class Interleavings {

    private Interleavings() {}

    public static void explore(int schedules, Runnable program) {
        Lincheck.runConcurrentTest(Effort.times(schedules), program);
    }

    /** Runs each part on a thread of its own, and waits for all. */
    public static void inParallel(Runnable... parts) {
        var failure = new AtomicReference<Throwable>();
        Thread[] threads = new Thread[parts.length];
        for (int i = 0; i < parts.length; i++) {
            Runnable part = parts[i];
            threads[i] = new Thread(() -> {
                try {
                    part.run();
                } catch (AssertionError | RuntimeException e) {
                    failure.set(e);
                }
            });
            threads[i].start();
        }
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException e) {
            failure.set(e);
        }
        if (failure.get() != null) {
            throw new AssertionError(failure.get());
        }
    }

    /** An assertion library would be instrumented and explored along with the program. */
    public static void check(boolean holds, String claim) {
        if (!holds) {
            throw new AssertionError("Expected that " + claim);
        }
    }
}
