package dev.weir.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A task that holds its thread until the gate is opened or the thread is interrupted. One gate can hold many. */
public final class Gate implements Runnable {

    private final Semaphore arrivals = new Semaphore(0);
    private final Semaphore interrupts = new Semaphore(0);
    private final CountDownLatch open = new CountDownLatch(1);

    @Override
    public void run() {
        arrivals.release();
        try {
            open.await();
        } catch (InterruptedException e) {
            interrupts.release();
        }
    }

    public <T> T pass(T value) {
        run();
        return value;
    }

    /** Waits for this many more threads to reach the gate. */
    public void awaitArrivals(int count) {
        await(arrivals, count, "arrivals");
    }

    public void awaitInterrupts(int count) {
        await(interrupts, count, "interrupts");
    }

    public boolean wasInterrupted() {
        return interrupts.availablePermits() > 0;
    }

    public void open() {
        open.countDown();
    }

    private static void await(Semaphore events, int count, String what) {
        try {
            assertThat(events.tryAcquire(count, 20, TimeUnit.SECONDS))
                    .as("%d %s at the gate", count, what)
                    .isTrue();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
