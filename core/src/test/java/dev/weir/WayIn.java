package dev.weir;

import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** The ways to give a pool a task and get a future that the pool can fail. The promises hold for each. */
enum WayIn {
    SUBMIT_RUNNABLE,
    SUBMIT_CALLABLE,
    SUPPLY_ASYNC,
    RUN_ASYNC,
    STAGE,
    JDK_SUPPLY_ASYNC,
    JDK_RUN_ASYNC,
    JDK_STAGE,
    JDK_COMBINE,
    JDK_COMPOSE,
    JDK_COMPLETE_ASYNC;

    Future<?> offer(ManagedExecutor pool, Runnable task) {
        return switch (this) {
            case SUBMIT_RUNNABLE -> pool.submit(task);
            case SUBMIT_CALLABLE -> pool.submit(() -> run(task));
            case SUPPLY_ASYNC -> pool.supplyAsync(() -> run(task));
            case RUN_ASYNC -> pool.runAsync(task);
            case STAGE -> pool.all().thenApplyAsync(nothing -> run(task));
            case JDK_SUPPLY_ASYNC -> CompletableFuture.supplyAsync(() -> run(task), pool);
            case JDK_RUN_ASYNC -> CompletableFuture.runAsync(task, pool);
            case JDK_STAGE -> {
                var source = new CompletableFuture<Integer>();
                var stage = source.thenApplyAsync(value -> run(task), pool);
                source.complete(1);
                yield stage;
            }
            case JDK_COMBINE -> completedFuture(1).thenCombineAsync(completedFuture(2), (a, b) -> run(task), pool);
            case JDK_COMPOSE -> completedFuture(1).thenComposeAsync(value -> completedFuture(run(task)), pool);
            case JDK_COMPLETE_ASYNC -> new CompletableFuture<String>().completeAsync(() -> run(task), pool);
        };
    }

    private static String run(Runnable task) {
        task.run();
        return "done";
    }
}
