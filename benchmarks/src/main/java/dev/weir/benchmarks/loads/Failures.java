package dev.weir.benchmarks.loads;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.openjdk.jmh.annotations.Benchmark;

/** Bursts in which every task throws. Weir logs and counts the failures, while the JDK's pool does neither. */
public class Failures extends Submitter {

    @Benchmark
    public void submit() throws InterruptedException {
        flood(task -> executor.submit(() -> failAfter(task)));
    }

    @Benchmark
    public void supplyAsync() throws InterruptedException {
        flood(task -> Futures.supply(executor, () -> failAfter(task)));
    }

    @Benchmark
    public void staticSupplyAsync() throws InterruptedException {
        flood(task -> CompletableFuture.supplyAsync(() -> failAfter(task), executor));
    }

    /** Does not call {@code get}, whose own exception for each task would cost more than the pool does. */
    private void flood(Executor failing) throws InterruptedException {
        burst.executeOn(failing);
        burst.await();
    }

    private static Object failAfter(Runnable task) {
        task.run();
        throw new IllegalStateException("The dependency is down");
    }
}
