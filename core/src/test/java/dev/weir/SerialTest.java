package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static dev.weir.testing.Pools.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.testing.Effort;
import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SerialTest {

    @RegisterExtension
    final Pools pools = new Pools();

    private static final Runnable NOTHING = () -> {};

    @ParameterizedTest
    @EnumSource
    void noPolicyBreaksTheOrderOfAKey(RejectionPolicy policy) {
        ManagedExecutor pool =
                pools.pool(builder -> builder.maxSize(4).queueCapacity(8).rejectionPolicy(policy));
        List<List<Integer>> orders =
                Stream.<List<Integer>>generate(ArrayList::new).limit(5).toList();
        var random = new Random(7);
        for (int i = 0; i < 10_000; i++) {
            int number = i;
            int key = random.nextInt(orders.size());
            try {
                pool.serial("key-" + key).execute(() -> orders.get(key).add(number));
            } catch (RejectedExecutionException full) {
                Thread.yield();
            }
        }
        long ran = atRest(pool).succeeded();
        assertThat(orders).allSatisfy(order -> assertThat(order).isSorted());
        assertThat(orders.stream().mapToLong(List::size).sum()).isEqualTo(ran).isPositive();
    }

    @Test
    void aSlowKeyFillsOnlyTheQueueAndDelaysNoOther() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(2).queueCapacity(3));
        pools.occupy(pool.serial("slow"), 1);
        IntStream.range(0, 3).forEach(i -> pool.serial("slow").execute(NOTHING));

        assertThatThrownBy(() -> pool.serial("slow").execute(NOTHING)).isInstanceOf(RejectedExecutionException.class);
        assertThat(pool.snapshot().queue().size()).isEqualTo(3);
        assertThat(pool.serial("quick").supplyAsync(() -> "ran").join()).isEqualTo("ran");
    }

    @Test
    void aKeyGoesOnAfterAFailureAndACancellation() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(2));
        ManagedExecutor key = pool.serial(1);
        Gate gate = pools.occupy(key, 1);
        key.execute(() -> {
            throw new IllegalStateException();
        });
        key.submit(NOTHING).cancel(false);
        var last = key.supplyAsync(() -> "last");

        assertThat(pool.snapshot().queue().size()).isEqualTo(2);
        gate.open();
        assertThat(last.join()).isEqualTo("last");
    }

    @Test
    void aCancelledTaskThatStillRunsKeepsItsKey() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(2));
        Gate gate = pools.gate();
        Future<?> head = pool.serial(1).submit(gate);
        var next = pool.serial(1).runAsync(NOTHING);
        gate.awaitArrivals(1);

        head.cancel(false);
        pool.runAsync(NOTHING).join();

        assertThat(next).isNotDone();
        gate.open();
        next.join();
    }

    @Test
    void keysTakeTurnsOnABusyWorker() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1));
        Gate gate = pools.occupy(pool, 1);
        List<String> order = new ArrayList<>();
        for (String key : List.of("a", "a", "a", "b", "b", "c")) {
            pool.serial(key).execute(() -> order.add(key));
        }

        gate.open();

        atRest(pool);
        assertThat(order).containsExactly("a", "b", "c", "a", "b", "a");
    }

    @Test
    void aCallbackThatBlocksDoesNotHoldUpItsKey() {
        ManagedExecutor key = pools.pool(builder -> builder.maxSize(2)).serial(1);
        Gate start = pools.gate();
        Gate callback = pools.gate();
        key.runAsync(start).thenRun(callback);
        var next = key.supplyAsync(() -> "next");

        start.open();

        callback.awaitArrivals(1);
        assertThat(next).succeedsWithin(Duration.ofSeconds(20)).isEqualTo("next");
    }

    @Test
    void aKeyThatChangesOnceItsTasksAreInStillEndsThem() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(2));
        List<String> key = new ArrayList<>(List.of("before"));
        Gate gate = pools.occupy(pool.serial(key), 1);
        var last = pool.serial(key).supplyAsync(() -> "last");

        key.add("after");
        gate.open();

        assertThat(last).succeedsWithin(Duration.ofSeconds(20)).isEqualTo("last");
        assertThat(pool.serial(List.of("before")).supplyAsync(() -> "again").join())
                .isEqualTo("again");
    }

    @Test
    void keysWhoseComparisonThrowsAreDifferentKeys() {
        record Careless(int id) {
            @Override
            @SuppressWarnings("EqualsUnsafeCast")
            public boolean equals(Object other) {
                return ((Careless) other).id == id;
            }

            @Override
            public int hashCode() {
                return id;
            }
        }
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(2));
        pools.occupy(pool.serial(7), 1);

        assertThat(pool.serial(new Careless(7)).supplyAsync(() -> "ran"))
                .succeedsWithin(Duration.ofSeconds(20))
                .isEqualTo("ran");
        assertThat(pools.errors())
                .singleElement()
                .satisfies(entry -> assertThat(entry.getFormattedMessage()).contains("the equals method of a key"));
    }

    @Test
    void racingSubmittersAndCancellationsNeverOverlapOrReorderAKey() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(4).rejectionPolicy(RejectionPolicy.BLOCK));
        int submitters = 3;
        var running = new AtomicIntegerArray(3);
        int[][] lastSeen = new int[running.length()][submitters];
        IntStream.range(0, submitters)
                .mapToObj(submitter -> CompletableFuture.runAsync(
                        () -> {
                            var random = new Random(submitter);
                            for (int i = 1; i <= Effort.times(20_000); i++) {
                                int number = i;
                                int key = random.nextInt(running.length());
                                Future<?> task = pool.serial(key).submit(() -> {
                                    assertThat(running.incrementAndGet(key)).isOne();
                                    assertThat(lastSeen[key][submitter]).isLessThan(number);
                                    lastSeen[key][submitter] = number;
                                    running.decrementAndGet(key);
                                });
                                if (random.nextBoolean()) {
                                    task.cancel(false);
                                }
                            }
                        },
                        work -> new Thread(work).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(atRest(pool).succeeded()).isPositive();
        assertThat(pools.errors()).isEmpty();
    }

    @Test
    void anIdleKeyIsForgotten() {
        ManagedExecutor pool = pools.pool(builder -> {});
        List<Object> keys = new ArrayList<>(List.of(new Object()));
        var weak = new WeakReference<>(keys.get(0));
        pool.serial(keys.remove(0)).runAsync(NOTHING).join();
        eventually(() -> {
            System.gc();
            return weak.get() == null;
        });
    }

    @Test
    void shutdownFinishesAKeysTasksAndShutdownNowListsThemInOrder() throws Exception {
        ManagedExecutor drained = pools.pool(builder -> {});
        Gate gate = pools.occupy(drained.serial(1), 1);
        var last = drained.serial(1).supplyAsync(() -> "last");
        drained.shutdown();
        gate.open();
        assertThat(last.get()).isEqualTo("last");

        ManagedExecutor stopped = pools.pool(builder -> {});
        pools.occupy(stopped.serial(1), 1);
        List<Runnable> waiting = List.of(pools.gate(), pools.gate(), pools.gate());
        waiting.forEach(stopped.serial(1)::execute);
        assertThat(stopped.shutdownNow()).isEqualTo(waiting);
    }
}
