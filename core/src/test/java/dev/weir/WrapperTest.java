package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static dev.weir.testing.Pools.eventually;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.util.concurrent.MoreExecutors;
import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.MDC;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** A task that arrives inside another library's wrapper ends its caller's future, and is counted as what it was. */
@SuppressWarnings("FutureReturnValueIgnored")
class WrapperTest {

    private static final String ALL = "wrappersAndPoolTypes";

    @RegisterExtension
    final Pools pools = new Pools();

    private final List<Outcome> dropped = new CopyOnWriteArrayList<>();

    static Stream<Arguments> wrappersAndPoolTypes() {
        return Arrays.stream(Wrapper.values())
                .flatMap(wrapper -> Stream.of(PoolType.STANDARD, PoolType.SCHEDULED)
                        .filter(type -> wrapper != Wrapper.GUAVA_DELAYED || type == PoolType.SCHEDULED)
                        .map(type -> arguments(wrapper, type)));
    }

    private ManagedExecutor pool(PoolType type) {
        return pools.pool(builder -> builder.type(type)
                .maxSize(1)
                .queueCapacity(1)
                .listener(new TaskListener() {
                    @Override
                    public void dropped(TaskInfo task, Outcome outcome) {
                        dropped.add(outcome);
                    }
                }));
    }

    @ParameterizedTest
    @MethodSource(ALL)
    void aSuccess(Wrapper wrapper, PoolType type) throws Exception {
        ManagedExecutor pool = pool(type);

        assertThat(wrapper.offer(pool, () -> "done").get()).isEqualTo("done");

        assertThat(atRest(pool).ended()).isEqualTo(1);
        assertThat(pools.errors()).isEmpty();
        // Reactor disposes of its task as soon as it has the value, which races with the task's return.
        assertThat(atRest(pool).succeeded()
                        + (wrapper == Wrapper.REACTOR ? atRest(pool).cancelled() : 0))
                .isEqualTo(1);
    }

    @ParameterizedTest
    @MethodSource(ALL)
    void aFailure(Wrapper wrapper, PoolType type) {
        ManagedExecutor pool = pool(type);

        Future<String> future = wrapper.offer(pool, () -> {
            throw new IllegalStateException("no stock");
        });

        assertThatThrownBy(future::get).hasRootCauseMessage("no stock");
        int seen = wrapper.hidesItsFuture() ? 0 : 1;
        assertThat(atRest(pool).failed()).isEqualTo(seen);
        assertThat(pools.errors()).hasSize(seen);
    }

    @ParameterizedTest
    @MethodSource(ALL)
    void aCancellation(Wrapper wrapper, PoolType type) {
        ManagedExecutor pool = pool(type);
        Gate gate = pools.occupy(pool, 1);
        var ran = new AtomicBoolean();

        wrapper.offer(pool, () -> String.valueOf(ran.getAndSet(true))).cancel(false);
        gate.open();

        // Kotlin still runs a cancelled coroutine, to let it see that.
        assertThat(atRest(pool).cancelled()).isEqualTo(wrapper == Wrapper.KOTLIN ? 0 : 1);
        assertThat(ran).isFalse();
        assertThat(pools.errors()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource(ALL)
    void aDrop(Wrapper wrapper, PoolType type) {
        for (Outcome outcome : List.of(Outcome.DISCARDED, Outcome.EVICTED, Outcome.EXPIRED, Outcome.ABANDONED)) {
            ManagedExecutor pool = pool(type);
            pools.occupy(pool, 1);
            pool.reconfigure(s -> s.queueTimeout(outcome == Outcome.EXPIRED ? Duration.ofHours(1) : null)
                    .queueCapacity(outcome == Outcome.DISCARDED ? 0 : 1)
                    .rejectionPolicy(RejectionPolicy.DISCARD_OLDEST));
            MDC.put("order", outcome.name());
            Future<String> future = wrapper.offer(pool, () -> "ran");
            MDC.clear();

            switch (outcome) {
                case EVICTED -> pool.execute(() -> {});
                case EXPIRED -> pool.reconfigure(s -> s.queueTimeout(Duration.ofMillis(1)));
                case ABANDONED -> pool.shutdownNow();
                default -> {}
            }

            eventually(() -> dropped.contains(outcome));
            eventually(() -> pools.errors().stream()
                    .anyMatch(event ->
                            outcome.name().equals(event.getMDCPropertyMap().get("order"))));
            assertThat(pool.snapshot().tasks().count(outcome)).isEqualTo(1);
            if (!wrapper.hidesItsFuture()) {
                assertThatThrownBy(() -> future.get(20, SECONDS))
                        .isInstanceOfAny(ExecutionException.class, CancellationException.class);
            }
        }
    }

    @ParameterizedTest
    @MethodSource(ALL)
    void aShutdownRunsWhatWasAcceptedAndRefusesTheRest(Wrapper wrapper, PoolType type) throws Exception {
        ManagedExecutor pool = pool(type);
        Gate gate = pools.occupy(pool, 1);
        Future<String> accepted = wrapper.offer(pool, () -> "done");

        pool.shutdown();
        gate.open();

        assertThat(accepted.get()).isEqualTo("done");
        assertThatThrownBy(() -> wrapper.offer(pool, () -> "late").get(20, SECONDS))
                .isInstanceOfAny(
                        RejectedExecutionException.class, ExecutionException.class, CancellationException.class);
        assertThat(dropped).containsExactly(Outcome.REJECTED);
    }

    @Test
    void aWrapperStillRunsItsFinallyWhenItsFutureIsCancelled() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1));
        Gate gate = pools.occupy(pool, 1);
        var permits = new Semaphore(0);
        Executor releasing = task -> pool.execute(() -> {
            try {
                task.run();
            } finally {
                permits.release();
            }
        });

        CompletableFuture.runAsync(() -> {}, releasing).cancel(true);
        pool.all().thenRunAsync(() -> {}, releasing).cancel(true);
        gate.open();

        atRest(pool);
        assertThat(permits.availablePermits()).isEqualTo(2);
    }

    @Test
    void theFutureOfSubmitSucceedsAlthoughTheFutureThatItRanHasFailed() throws Exception {
        ManagedExecutor pool = pools.pool(builder -> {});

        Future<String> outer = pool.submit(
                new FutureTask<>(() -> {
                    throw new IllegalStateException();
                }),
                "returned");

        assertThat(outer.get()).isEqualTo("returned");
        assertThat(atRest(pool).failed()).isEqualTo(1);
    }

    @Test
    void aFutureThatWasScheduledThroughALambdaEndsAtShutdownNow() {
        ManagedScheduledExecutor pool = pools.scheduled(builder -> {});
        Executor later = task -> pool.schedule(task, 1, HOURS);
        var jdks = CompletableFuture.runAsync(() -> {}, later);
        var ours = pool.all().thenRunAsync(() -> {}, later);

        pool.shutdownNow();

        eventually(() -> jdks.isCompletedExceptionally() && ours.isCompletedExceptionally());
    }

    @Test
    void cancellingAPeriodicTaskLeavesAFutureThatItOnlyCaptured() {
        ManagedScheduledExecutor pool = pools.scheduled(builder -> {});
        Runnable captured = new FutureTask<>(() -> 1);

        pool.scheduleAtFixedRate(() -> captured.run(), 1, 1, HOURS).cancel(false);

        atRest(pool);
        assertThat((Future<?>) captured).isNotDone();
    }

    @Test
    void aCompletionServiceListsATaskThatExpiredOrWasCancelled() throws Exception {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1).queueTimeout(Duration.ofHours(1)));
        pools.occupy(pool, 1);
        var service = new ExecutorCompletionService<String>(pool);
        Future<String> expiring = service.submit(() -> "late");
        Future<String> cancelled = service.submit(() -> {}, "unwanted");

        cancelled.cancel(false);
        assertThat(service.poll()).isSameAs(cancelled);
        assertThat(pool.snapshot().queue().size()).isEqualTo(1);

        pool.reconfigure(s -> s.queueTimeout(Duration.ofMillis(1)));
        assertThat(service.take()).isSameAs(expiring);
        assertThatThrownBy(expiring::get)
                .hasCauseInstanceOf(RejectedExecutionException.class)
                .hasMessageContaining("queue-timeout");
    }

    @Test
    void guavasPeriodicTaskStopsAtItsFailureAsItsFutureSays() {
        ManagedScheduledExecutor pool = pools.scheduled(builder -> {});

        Future<?> series = MoreExecutors.listeningDecorator(pool)
                .scheduleAtFixedRate(
                        () -> {
                            throw new IllegalStateException("no stock");
                        },
                        0,
                        1,
                        MILLISECONDS);

        assertThatThrownBy(series::get).hasRootCauseMessage("no stock");
        assertThat(atRest(pool).failed()).isEqualTo(1);
    }

    @Test
    void guavasPeriodicFutureEndsAtShutdown() {
        ManagedScheduledExecutor pool = pools.scheduled(builder -> {});
        Future<?> series = MoreExecutors.listeningDecorator(pool).scheduleAtFixedRate(() -> {}, 1, 1, HOURS);

        pool.shutdown();

        assertThatThrownBy(() -> series.get(20, SECONDS)).isInstanceOf(CancellationException.class);
    }

    @Test
    void reactorsIntervalRunsUntilItIsDisposed() {
        ManagedScheduledExecutor pool = pools.scheduled(builder -> {});

        var ticks = Flux.interval(Duration.ofMillis(1), Schedulers.fromExecutorService(pool))
                .take(3)
                .collectList();

        assertThat(ticks.block()).containsExactly(0L, 1L, 2L);
        assertThat(atRest(pool).failed()).isZero();
    }
}
