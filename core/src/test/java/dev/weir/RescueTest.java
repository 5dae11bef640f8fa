package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static dev.weir.testing.Pools.eventually;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Waits that form a cycle on Weir's futures. */
class RescueTest {

    @RegisterExtension
    final Pools pools = new Pools();

    private static final ThreadLocal<String> TRANSACTION = new ThreadLocal<>();

    private ManagedExecutor pool(String name, int max) {
        return pools.pool(name, builder -> builder.maxSize(max));
    }

    /** Fills the pool with parents, none of which goes on until all have started. */
    private <T> List<CompletableFuture<T>> parents(ManagedExecutor pool, Gate gate, Callable<T> body) {
        int count = pool.settings().maxSize();
        List<CompletableFuture<T>> parents = Stream.generate(() -> pool.named("parent")
                        .supplyAsync(() -> {
                            try {
                                return gate.pass(body).call();
                            } catch (Exception e) {
                                throw new CompletionException(e);
                            }
                        }))
                .limit(count)
                .toList();
        gate.awaitArrivals(count);
        return parents;
    }

    private <T> List<T> resultsOfParents(ManagedExecutor pool, Callable<T> body) {
        Gate gate = pools.gate();
        List<CompletableFuture<T>> parents = parents(pool, gate, body);
        gate.open();
        return parents.stream().map(CompletableFuture::join).toList();
    }

    interface Wait {
        Object on(ManagedExecutor pool) throws Exception;
    }

    static Stream<Named<Wait>> waits() {
        return Stream.of(
                Named.of("get", pool -> pool.submit(() -> 1).get()),
                Named.of("timed get", pool -> pool.submit(() -> 1).get(1, HOURS)),
                Named.of("join", pool -> pool.supplyAsync(() -> 1).join()),
                Named.of(
                        "stages",
                        pool -> pool.supplyAsync(() -> -1)
                                .thenApply(x -> x + 1)
                                .thenApplyAsync(x -> x + 1)
                                .join()),
                Named.of(
                        "compose",
                        pool -> pool.supplyAsync(() -> 0)
                                .thenCompose(x -> pool.supplyAsync(() -> 1))
                                .join()),
                Named.of(
                        "combine",
                        pool -> pool.supplyAsync(() -> 0)
                                .thenCombineAsync(pool.supplyAsync(() -> 1), Integer::sum)
                                .join()),
                Named.of(
                        "either",
                        pool -> pool.supplyAsync(() -> 1)
                                .applyToEither(pool.supplyAsync(() -> 1), x -> x)
                                .join()),
                Named.of(
                        "all",
                        pool -> pool.all(pool.runAsync(() -> {}), pool.runAsync(() -> {}))
                                .thenApply(x -> 1)
                                .join()),
                Named.of(
                        "invokeAll",
                        pool -> pool.invokeAll(List.of(() -> 1, () -> 2)).get(0).get()),
                Named.of("invokeAny", pool -> pool.<Integer>invokeAny(List.of(() -> 1, () -> 1))),
                Named.of(
                        "another key",
                        pool -> pool.serial("key").supplyAsync(() -> 1).join()));
    }

    @ParameterizedTest
    @MethodSource("waits")
    void parentsThatWaitForTheirChildrenComplete(Wait wait) {
        ManagedExecutor pool = pool("orders", 3);
        assertThat(resultsOfParents(pool, () -> wait.on(pool))).containsExactly(1, 1, 1);
        assertThat(pool.snapshot().tasks().rescued()).isPositive();
    }

    @Test
    void aWorkStealingPoolAndADelayedChildAreRescuedToo() {
        ManagedExecutor stealing =
                pools.pool(builder -> builder.type(PoolType.WORK_STEALING).maxSize(2));
        assertThat(resultsOfParents(
                        stealing, () -> stealing.supplyAsync(() -> 1).join()))
                .containsExactly(1, 1);

        ManagedScheduledExecutor scheduled = pools.scheduled(builder -> builder.maxSize(2));
        assertThat(resultsOfParents(
                        scheduled,
                        () -> scheduled.schedule(() -> 1, 10, MILLISECONDS).get()))
                .containsExactly(1, 1);
    }

    @Test
    void theChildSeesNothingOfTheWaiterAndTheRescueNamesTheLine() {
        ManagedExecutor pool = pool("orders", 2);
        List<String> seen = resultsOfParents(pool, () -> {
            TRANSACTION.set("parent's");
            try {
                return pool.named("child")
                        .supplyAsync(() -> String.valueOf(TRANSACTION.get()))
                        .join();
            } finally {
                TRANSACTION.remove();
            }
        });

        assertThat(seen).containsOnly("null");
        assertThat(pools.warnings().get(0)).contains("'parent'", "'child'", "rescued", "RescueTest.java:");
        eventually(() -> !pool.snapshot().findings().isEmpty());
        Finding finding = pool.snapshot().findings().get(0);
        assertThat(finding.kind()).isEqualTo(Finding.Kind.DEADLOCK);
        assertThat(finding.running().get(0).stack().get(0).getFileName()).isEqualTo("RescueTest.java");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aCycleAcrossTwoPoolsIsRescued(int sizeOfFirst) {
        ManagedExecutor first = pool("first", sizeOfFirst);
        ManagedExecutor second = pool("second", 2);
        Gate gate = pools.gate();
        var parents = new ArrayList<>(
                parents(first, gate, () -> second.supplyAsync(() -> 1).join()));
        parents.addAll(parents(second, gate, () -> first.supplyAsync(() -> 1).join()));
        gate.open();

        assertThat(parents).allSatisfy(parent -> assertThat(parent.join()).isEqualTo(1));
    }

    @Test
    void noMoreThanMaxChildrenAreRescuedAtOnce() {
        ManagedExecutor pool = pool("orders", 2);
        var unblocked = new AtomicInteger();
        var most = new AtomicInteger();
        Runnable child = () -> {
            most.accumulateAndGet(unblocked.incrementAndGet(), Math::max);
            Thread.yield();
            unblocked.decrementAndGet();
        };

        resultsOfParents(pool, () -> {
            pool.all(Stream.generate(() -> pool.runAsync(child)).limit(128).toList())
                    .join();
            return true;
        });

        assertThat(most.get()).isBetween(1, 2);
    }

    @Test
    void recursionCompletes() {
        ManagedExecutor pool = pool("orders", 2);
        assertThat(pool.supplyAsync(() -> leaves(pool, 8)).join()).isEqualTo(256);
    }

    private static int leaves(ManagedExecutor pool, int depth) {
        if (depth == 0) {
            return 1;
        }
        Supplier<Integer> half = () -> leaves(pool, depth - 1);
        return pool.supplyAsync(half)
                .thenCombine(pool.supplyAsync(half), Integer::sum)
                .join();
    }

    @Test
    void waitersWhoseFutureIsCompletedEarlyGoOnWhileTheRescuedTaskStillRuns() {
        ManagedExecutor pool = pool("orders", 2);
        Gate start = pools.gate();
        Gate children = pools.gate();
        Gate afterwards = pools.gate();
        var child = new AtomicReference<CompletableFuture<Void>>();
        parents(pool, start, () -> afterwards.pass(child.get().join()));
        child.set(pool.runAsync(children).copy());
        start.open();
        children.awaitArrivals(1);

        child.get().complete(null);

        afterwards.awaitArrivals(2);
    }

    @Test
    void aWaiterThatTimesOutGoesOnAndCanCancelItsRescuedChild() {
        ManagedExecutor pool = pool("orders", 2);
        var bothTimedOut = new CyclicBarrier(2);
        List<Boolean> cancelled = resultsOfParents(pool, () -> {
            Future<?> child = pool.submit(pools.gate());
            assertThatThrownBy(() -> child.get(50, MILLISECONDS)).isInstanceOf(TimeoutException.class);
            bothTimedOut.await();
            return child.cancel(true);
        });
        assertThat(cancelled).containsExactly(true, true);
    }

    @Test
    void aBusyPoolIsNeverRescued() {
        ManagedExecutor pool = pool("orders", 2);
        Gate busy = pools.occupy(pool, 1);
        var waiter = new AtomicReference<Thread>();
        var parent = pool.supplyAsync(() -> {
            waiter.set(Thread.currentThread());
            return pool.supplyAsync(() -> 1).join();
        });
        eventually(() -> waiter.get() != null && waiter.get().getState() == Thread.State.WAITING);

        assertThat(parent).isNotDone();
        busy.open();
        assertThat(parent.join()).isEqualTo(1);
        assertThat(pool.snapshot().tasks().rescued()).isZero();
    }

    @Test
    void onOneThreadTheWaitFailsAndTheChildKeepsItsTurn() {
        ManagedExecutor pool = pool("orders", 1);
        assertThatThrownBy(pool.supplyAsync(() -> pool.supplyAsync(() -> 1).join())::join)
                .cause()
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("Deadlock in pool 'orders'", "one thread");
        assertThat(atRest(pool).succeeded()).isEqualTo(1);
    }

    @Test
    void aWaitForALaterTaskOfTheSameKeyFails() {
        ManagedExecutor key = pool("orders", 4).serial("key");
        assertThatThrownBy(key.supplyAsync(() -> key.supplyAsync(() -> 1).join())::join)
                .hasMessageContaining("order of its key");
    }

    @Test
    void aTaskThatWaitsForItselfFails() {
        var self = new CompletableFuture<Future<?>>();
        Future<?> task = pool("orders", 2).submit(() -> self.get().get());
        self.complete(task);
        assertThatThrownBy(task::get).hasMessageContaining("wait for each other");
    }

    @Test
    void pastTheCapOnStandInsTheWaitFails() {
        ManagedExecutor pool = pool("orders", 2);
        assertThat(pool.supplyAsync(() -> descend(pool, 100)).join()).isEqualTo(100);
        assertThatThrownBy(pool.supplyAsync(() -> descend(pool, 300))::join)
                .hasMessageContaining("256 compensation threads");
    }

    private static int descend(ManagedExecutor pool, int depth) {
        return depth == 0
                ? 0
                : 1 + pool.supplyAsync(() -> descend(pool, depth - 1)).join();
    }
}
