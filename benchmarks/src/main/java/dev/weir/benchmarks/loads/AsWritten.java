package dev.weir.benchmarks.loads;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Setup;

/** Code as applications have it: with an MDC, and the same for every pool. Only the last two use a pool's own futures. */
public class AsWritten extends Submitter {

    private final RequestIds requests = new RequestIds();

    @Setup(Level.Iteration)
    public void enter() {
        requests.enter();
    }

    @Benchmark
    public void execute() throws InterruptedException {
        String id = "";
        for (int i = 0; i < fixture.size; i++) {
            id = i % RequestIds.CALLS == 0 ? requests.begin() : id;
            executor.execute(burst.arm(i, id));
        }
        burst.await();
    }

    @Benchmark
    public void submit() throws Exception {
        var futures = new Future<?>[fixture.size];
        String id = "";
        for (int i = 0; i < futures.length; i++) {
            id = i % RequestIds.CALLS == 0 ? requests.begin() : id;
            futures[i] = executor.submit(burst.arm(i, id));
        }
        burst.await();
        for (Future<?> future : futures) {
            future.get();
        }
    }

    @Benchmark
    public Integer roundTrip() {
        String id = requests.begin();
        return CompletableFuture.supplyAsync(() -> task(id), executor).join();
    }

    /** A product page: three lookups that start at once, and three that need the first one's answer. */
    @Benchmark
    public Object page() {
        String id = requests.begin();
        var sku = CompletableFuture.supplyAsync(() -> task(id), executor);
        var images = CompletableFuture.supplyAsync(() -> task(id), executor);
        var promotion = CompletableFuture.supplyAsync(() -> task(id), executor);
        return CompletableFuture.allOf(images, promotion, after(sku, id), after(sku, id), after(sku, id))
                .join();
    }

    @Benchmark
    public Integer ownRoundTrip() {
        String id = requests.begin();
        return Futures.supply(executor, () -> task(id)).join();
    }

    @Benchmark
    public Object ownPage() {
        String id = requests.begin();
        var sku = Futures.supply(executor, () -> task(id));
        var images = Futures.supply(executor, () -> task(id));
        var promotion = Futures.supply(executor, () -> task(id));
        return Futures.all(executor, images, promotion, after(sku, id), after(sku, id), after(sku, id))
                .join();
    }

    private Integer task(String id) {
        RequestIds.check(id);
        return fixture.task();
    }

    private CompletableFuture<Integer> after(CompletableFuture<Integer> sku, String id) {
        return sku.thenApplyAsync(found -> task(id), executor);
    }
}
