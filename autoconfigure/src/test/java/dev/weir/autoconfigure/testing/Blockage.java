package dev.weir.autoconfigure.testing;

import static org.awaitility.Awaitility.await;

import dev.weir.ManagedExecutor;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;

/** Tasks that hold a pool's threads and queue until this is closed. */
public final class Blockage implements AutoCloseable {

    private final CountDownLatch released = new CountDownLatch(1);
    private final AtomicInteger started = new AtomicInteger();
    private final Executor pool;

    /** Returns once the first tasks are running and the rest have been submitted. */
    public Blockage(Executor pool, int running, int queued) {
        this.pool = pool;
        submit(running);
        await().pollInterval(Duration.ofMillis(2)).until(() -> started.get() == running);
        submit(queued);
    }

    /** The pool first learns that these tasks are quick, so they are overdue after five seconds and not thirty. */
    public static Blockage unusual(ManagedExecutor named, int running, int queued) {
        for (int run = 0; run < 10; run++) {
            named.runAsync(() -> {}).join();
        }
        awaitQuiet(named);
        return new Blockage(named, running, queued);
    }

    public static void awaitQuiet(ManagedExecutor pool) {
        await().pollInterval(Duration.ofMillis(2)).until(pool::isQuiet);
    }

    private void submit(int tasks) {
        for (int i = 0; i < tasks; i++) {
            pool.execute(this::holdTheThread);
        }
    }

    private void holdTheThread() {
        started.incrementAndGet();
        try {
            released.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        released.countDown();
        if (pool instanceof ManagedExecutor managed) {
            awaitQuiet(managed);
        }
    }
}
