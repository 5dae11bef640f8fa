package dev.weir;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.MoreExecutors;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import kotlinx.coroutines.CoroutineStart;
import kotlinx.coroutines.ExecutorsKt;
import kotlinx.coroutines.GlobalScope;
import kotlinx.coroutines.future.FutureKt;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Other libraries' ways to give a pool a task. Each returns the future that its caller would hold. */
enum Wrapper {
    COMPLETION_SERVICE,
    COMPLETION_SERVICE_ON_ADAPTER,
    GUAVA,
    GUAVA_DELAYED,
    JDK_FUTURE_IN_A_LAMBDA,
    JDK_STAGE_IN_A_LAMBDA,
    SUBMITTED_FUTURE_TASK,
    REACTOR,
    KOTLIN;

    /** Whether the library keeps its future where no pool can reach it. */
    boolean hidesItsFuture() {
        return this == REACTOR || this == KOTLIN;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    Future<String> offer(ManagedExecutor pool, Supplier<String> work) {
        Executor wrapping = task -> pool.execute(() -> task.run());
        return switch (this) {
            case COMPLETION_SERVICE -> new ExecutorCompletionService<String>(pool).submit(work::get);
            case COMPLETION_SERVICE_ON_ADAPTER -> COMPLETION_SERVICE.offer(new ForwardingExecutor(pool) {}, work);
            case GUAVA -> MoreExecutors.listeningDecorator(pool).submit(work::get);
            case GUAVA_DELAYED ->
                MoreExecutors.listeningDecorator((ScheduledExecutorService) pool)
                        .schedule(work::get, 0, MILLISECONDS);
            case JDK_FUTURE_IN_A_LAMBDA -> CompletableFuture.supplyAsync(work, wrapping);
            case JDK_STAGE_IN_A_LAMBDA ->
                CompletableFuture.completedFuture(1).thenApplyAsync(one -> work.get(), wrapping);
            case SUBMITTED_FUTURE_TASK -> {
                var task = new FutureTask<>(work::get);
                pool.submit(task);
                yield task;
            }
            case REACTOR ->
                Mono.fromSupplier(work)
                        .subscribeOn(Schedulers.fromExecutorService(pool))
                        .toFuture();
            case KOTLIN ->
                FutureKt.future(
                        GlobalScope.INSTANCE,
                        ExecutorsKt.from(pool),
                        CoroutineStart.DEFAULT,
                        (scope, continuation) -> work.get());
        };
    }
}
