package dev.weir.faults;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.weir.ManagedExecutor;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The ways to submit a task that give a future with callbacks. */
enum Submission {
    SUPPLY_ASYNC,
    KEYED,
    STAGE,
    JDK_SUPPLY_ASYNC,
    JDK_STAGE;

    <T> CompletableFuture<T> supply(ManagedExecutor pool, Supplier<T> task) {
        return switch (this) {
            case SUPPLY_ASYNC -> pool.supplyAsync(task);
            case KEYED -> pool.serial(new Object()).supplyAsync(task);
            case STAGE -> pool.all().thenApplyAsync(nothing -> task.get());
            case JDK_SUPPLY_ASYNC -> CompletableFuture.supplyAsync(task, pool);
            case JDK_STAGE -> completedFuture(0).thenApplyAsync(zero -> task.get(), pool);
        };
    }

    CompletableFuture<String> run(ManagedExecutor pool, Runnable task) {
        return supply(pool, () -> {
            task.run();
            return "done";
        });
    }
}
