package dev.weir;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.MDC;

/** A rejection fails a future only if nobody on its way can catch it. */
@SuppressWarnings("FutureReturnValueIgnored")
class RetriedRejectionTest {

    @RegisterExtension
    final Pools pools = new Pools();

    private final ScheduledExecutorService jdkTimer = Executors.newSingleThreadScheduledExecutor();

    @AfterEach
    void stopTheTimer() {
        jdkTimer.shutdownNow();
    }

    enum Way {
        SUPPLY,
        JDK_STAGE,
        POOL_STAGE;

        CompletableFuture<Integer> submit(ManagedExecutor pool, Executor executor) {
            return switch (this) {
                case SUPPLY -> CompletableFuture.supplyAsync(() -> 1, executor);
                case JDK_STAGE -> CompletableFuture.completedFuture(0).thenApplyAsync(value -> 1, executor);
                case POOL_STAGE -> pool.all().thenApplyAsync(nothing -> 1, executor);
            };
        }
    }

    private ManagedExecutor smallPool() {
        return pools.pool(builder -> builder.maxSize(1).queueCapacity(0));
    }

    /** Each makes an executor that calls another a moment later. */
    private List<UnaryOperator<Executor>> timers() {
        ManagedScheduledExecutor poolTimer = pools.scheduled(builder -> builder.maxSize(1));
        return List.of(
                target -> CompletableFuture.delayedExecutor(1, MILLISECONDS, target),
                target -> task -> jdkTimer.schedule(() -> target.execute(task), 1, MILLISECONDS),
                target -> task -> poolTimer.schedule(() -> target.execute(task), 1, MILLISECONDS));
    }

    private record Retrying(Executor pool, UnaryOperator<Executor> timer, Runnable onRejection) implements Executor {
        @Override
        public void execute(Runnable task) {
            try {
                pool.execute(task);
            } catch (RejectedExecutionException e) {
                onRejection.run();
                timer.apply(this).execute(task);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTaskThatIsRetriedFromATimerCompletes(Way way) {
        for (UnaryOperator<Executor> timer : timers()) {
            for (boolean firstFromTheTimer : List.of(false, true)) {
                ManagedExecutor pool = smallPool();
                Gate busy = pools.occupy(pool, 1);
                var rejections = new AtomicInteger();
                Executor retrying = new Retrying(pool, timer, () -> {
                    if (rejections.incrementAndGet() == 3) {
                        busy.open();
                    }
                });

                assertThat(way.submit(pool, firstFromTheTimer ? timer.apply(retrying) : retrying)
                                .join())
                        .isOne();
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRejectionThatNobodyCatchesOnATimerFailsTheFuture(Way way) {
        ManagedExecutor pool = smallPool();
        pools.occupy(pool, 1);
        Executor translating = task -> {
            try {
                pool.execute(task);
            } catch (RejectedExecutionException e) {
                throw new IllegalStateException("Refused " + task, e);
            }
        };

        assertFailsFromEachTimer(way, pool, pool);
        assertFailsFromEachTimer(way, pool, task -> pool.named("late").execute(task));
        assertFailsFromEachTimer(way, pool, translating);
    }

    @ParameterizedTest
    @EnumSource
    void tryWithResourcesIsNoCatch(Way way) {
        ManagedExecutor pool = smallPool();
        pools.occupy(pool, 1);

        assertFailsFromEachTimer(way, pool, task -> {
            try (MDC.MDCCloseable ignored = MDC.putCloseable("step", "retry")) {
                pool.execute(task);
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void norIsACatchAroundAnotherCall(Way way) {
        ManagedExecutor pool = smallPool();
        pools.occupy(pool, 1);
        var permits = new Semaphore(100);

        assertFailsFromEachTimer(way, pool, task -> {
            try {
                permits.acquire();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            pool.execute(task);
        });
    }

    @ParameterizedTest
    @EnumSource
    void aLoopThatThrowsOnlyAfterItsLastAttemptKeepsTheFuture(Way way) {
        ManagedExecutor pool = smallPool();
        Gate busy = pools.occupy(pool, 1);
        Executor looping = task -> {
            for (long attempt = 0; ; attempt++) {
                try {
                    pool.execute(task);
                    return;
                } catch (RejectedExecutionException e) {
                    if (attempt > 0) {
                        throw e;
                    }
                    busy.open();
                    Pools.eventually(pool::isQuiet);
                }
            }
        };

        assertThat(way.submit(pool, CompletableFuture.delayedExecutor(1, MILLISECONDS, looping))
                        .join())
                .isOne();
    }

    private void assertFailsFromEachTimer(Way way, ManagedExecutor pool, Executor target) {
        for (UnaryOperator<Executor> timer : timers()) {
            assertThatThrownBy(() -> way.submit(pool, timer.apply(target)).get(10, SECONDS))
                    .hasCauseInstanceOf(RejectedExecutionException.class);
        }
    }

    @Test
    void theCallerOfCompleteAsyncKeepsItsFuture() {
        ManagedExecutor pool = smallPool();
        pools.occupy(pool, 1);
        var future = new CompletableFuture<Integer>();

        assertThatThrownBy(() -> future.completeAsync(() -> 1, pool)).isInstanceOf(RejectedExecutionException.class);
        assertThat(future).isNotDone();
    }
}
