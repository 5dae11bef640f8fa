package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static dev.weir.testing.Pools.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.internal.snapshot.SnapshotValues.ThreadValues;
import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The bounds are exact. */
class BoundsTest {

    @RegisterExtension
    final Pools pools = new Pools();

    @ParameterizedTest
    @CsvSource({
        "0,1,0,QUEUE_FIRST",
        "1,4,3,QUEUE_FIRST",
        "0,4,3,QUEUE_FIRST",
        "2,5,0,THREADS_FIRST",
        "3,3,600,THREADS_FIRST"
    })
    void aQuietPoolAcceptsExactlyMaxPlusCapacity(int core, int max, int capacity, Growth growth) {
        ManagedExecutor pool = pools.pool(builder ->
                builder.coreSize(core).maxSize(max).queueCapacity(capacity).growth(growth));
        for (int round = 0; round < 3; round++) {
            Gate gate = pools.gate();
            for (int i = 0; i < max + capacity; i++) {
                pool.execute(gate);
            }
            assertThatThrownBy(() -> pool.execute(gate)).isInstanceOf(RejectedExecutionException.class);
            gate.awaitArrivals(max);
            assertThat(pool.snapshot().threads()).isEqualTo(new ThreadValues(max, max, max, max));
            assertThat(pool.snapshot().queue().size()).isEqualTo(capacity);
            assertThat(pool.snapshot().queue().remaining()).isZero();
            gate.open();
            atRest(pool);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SUBMIT_CALLABLE", "SUPPLY_ASYNC", "STAGE"})
    void oneCallerWaitingInTurnIsNeverRejected(WayIn way) throws Exception {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1).queueCapacity(0));
        for (int i = 0; i < 5000; i++) {
            way.offer(pool, () -> {}).get();
        }
        assertThat(pool.snapshot().tasks().succeeded()).isEqualTo(5000);
    }

    @Test
    void aChainNeedsOnlyOnePlace() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1).queueCapacity(0));
        CompletableFuture<Integer> chain = pool.supplyAsync(() -> 0);
        for (int i = 0; i < 100_000; i++) {
            chain = chain.thenApplyAsync(value -> value + 1);
        }
        assertThat(chain.join()).isEqualTo(100_000);
    }

    @ParameterizedTest
    @EnumSource
    void cancellingAQueuedTaskFreesItsPlaceAtOnce(WayIn way) {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1).queueCapacity(3));
        Gate gate = pools.occupy(pool, 1);
        var ran = new AtomicBoolean();
        for (int i = 0; i < 1000; i++) {
            assertThat(way.offer(pool, () -> ran.set(true)).cancel(false)).isTrue();
        }

        assertThat(pool.snapshot().queue().remaining()).isEqualTo(3);
        gate.open();
        assertThat(atRest(pool).cancelled()).isEqualTo(1000);
        assertThat(ran).isFalse();
    }

    @ParameterizedTest
    @EnumSource(names = {"SUBMIT_RUNNABLE", "RUN_ASYNC", "STAGE"})
    void aCancelledFutureLetsGoOfItsPayload(WayIn way) {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1));
        pools.occupy(pool, 1);
        var payload = new WeakReference<Runnable>(new Gate());
        Future<?> future = way.offer(pool, payload.get());

        future.cancel(false);

        eventually(() -> {
            System.gc();
            return payload.get() == null;
        });
        assertThat(future).isCancelled();
    }

    @Test
    void queueFirstAddsThreadsOnlyOnceTheQueueIsFull() {
        ManagedExecutor pool =
                pools.pool(builder -> builder.coreSize(1).maxSize(3).queueCapacity(2));
        assertThat(sizesAfterEachOfFiveTasks(pool)).containsExactly(1, 1, 1, 2, 3);
    }

    @Test
    void threadsFirstQueuesOnlyAtTheMaximum() {
        ManagedExecutor pool = pools.pool(
                builder -> builder.coreSize(1).maxSize(3).queueCapacity(2).growth(Growth.THREADS_FIRST));
        assertThat(sizesAfterEachOfFiveTasks(pool)).containsExactly(1, 2, 3, 3, 3);
    }

    private List<Integer> sizesAfterEachOfFiveTasks(ManagedExecutor pool) {
        Gate gate = pools.gate();
        return IntStream.range(0, 5)
                .mapToObj(i -> {
                    pool.execute(gate);
                    return pool.snapshot().threads().size();
                })
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void aBlockedCallbackDoesNotKeepThePoolFromGrowing(Growth growth) throws Exception {
        ManagedExecutor pool = pools.pool(
                builder -> builder.coreSize(0).maxSize(2).queueCapacity(0).growth(growth));
        Gate task = pools.gate();
        Gate callback = pools.gate();
        pool.runAsync(task).thenRun(callback);
        task.open();
        callback.awaitArrivals(1);

        assertThat(pool.submit(() -> "ran").get()).isEqualTo("ran");
    }
}
