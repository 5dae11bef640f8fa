package dev.weir.benchmarks.loads;

import dev.weir.ManagedExecutor;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Each pool's natural futures: Weir's own on Weir, and the JDK's on the rest. */
final class Futures {

    private Futures() {}

    static <T> CompletableFuture<T> supply(Executor pool, Supplier<T> supplier) {
        return pool instanceof ManagedExecutor weir
                ? weir.supplyAsync(supplier)
                : CompletableFuture.supplyAsync(supplier, pool);
    }

    static CompletableFuture<?> all(Executor pool, CompletableFuture<?>... futures) {
        return pool instanceof ManagedExecutor weir ? weir.all(futures) : CompletableFuture.allOf(futures);
    }
}
