package dev.weir.benchmarks.loads;

import dev.weir.Growth;
import dev.weir.RejectionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.slf4j.MDC;

/**
 * A JVM that has seen one pool and one class of task compiles the pool for just that case. An application's has seen
 * many, so this shows the compiler several of each, Weir's and the JDK's alike.
 */
final class OtherPools {

    private OtherPools() {}

    static void exercise() throws Exception {
        List<ExecutorService> pools = List.of(
                Pool.weir(4, 8).rejectionPolicy(RejectionPolicy.CALLER_RUNS).build(),
                Pool.weir(4, 1000).coreSize(0).growth(Growth.THREADS_FIRST).build(),
                Pool.weir(2, 1000).contextPropagator(Peers::withMdc).build().named("other"),
                Pool.WEIR_TIME_LIMITS.open(2, 1000),
                Pool.WEIR_SCHEDULED.open(2, 1000),
                Pool.JDK_LINKED.open(2, 1000),
                Pool.JDK_ARRAY.open(2, 1000),
                Pool.JDK_SCHEDULED.open(2, 1000));
        for (int round = 0; round < 50; round++) {
            for (ExecutorService pool : pools) {
                use(pool);
                try (var unused = MDC.putCloseable("round", Integer.toString(round))) {
                    use(pool);
                }
            }
        }
        pools.forEach(ExecutorService::shutdown);
    }

    private static void use(ExecutorService pool) throws Exception {
        List<Future<?>> futures = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            pool.execute(() -> {});
            futures.add(pool.submit(() -> {}));
            futures.add(pool.submit(() -> "called"));
            futures.add(CompletableFuture.runAsync(() -> {}, pool));
            futures.add(Futures.supply(pool, () -> "supplied").thenApplyAsync(String::length, pool));
        }
        for (Future<?> future : futures) {
            future.get();
        }
    }
}
