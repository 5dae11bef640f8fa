package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Caller;
import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cycles of waits that have a call in them. No wait here may last until its block-timeout. */
class CallRescueTest {

    @RegisterExtension
    final Pools pools = new Pools();

    private ManagedExecutor pool(String name, int size) {
        return pools.pool(name, b -> b.maxSize(size).blockTimeout(Duration.ofHours(1)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void twoPoolsThatAreEnteredInOppositeOrderLendAPermitToTheCaller(boolean grouped) {
        var left = pool("left", 2);
        var right = pool("right", 2);

        var callers = enterInOppositeOrder(grouped ? left.group("a") : left, grouped ? right.group("a") : right, 2);

        assertThat(callers).allSatisfy(caller -> assertThat(caller.result()).isTrue());
        assertThat(atRest(left).rescued() + atRest(right).rescued()).isPositive();
        assertThat(left.snapshot().threads().largest()).isZero();
    }

    @Test
    void poolsOfOnePermitStayExclusiveAndRefuseACallInstead() {
        var callers = enterInOppositeOrder(pool("left", 1), pool("right", 1), 1);

        assertThat(callers.stream().map(Caller::failure).filter(Objects::nonNull))
                .isNotEmpty()
                .allSatisfy(failure -> assertThat(failure)
                        .isInstanceOf(RejectedExecutionException.class)
                        .hasMessageContaining("deadlock"));
    }

    /** Each says whether its inner call ran on its own thread. */
    private static List<Caller<Boolean>> enterInOppositeOrder(ManagedExecutor left, ManagedExecutor right, int each) {
        var allInside = new CyclicBarrier(2 * each);
        List<Caller<Boolean>> callers = new ArrayList<>();
        for (int i = 0; i < 2 * each; i++) {
            ManagedExecutor second = i < each ? right : left;
            callers.add(Caller.start(i < each ? left : right, () -> {
                allInside.await();
                return second.call(Thread::currentThread).equals(Thread.currentThread());
            }));
        }
        return callers;
    }

    @Test
    void callsThatJoinTheirOwnPoolsFuturesAreRescued() {
        var pool = pool("db", 3);
        var allInside = new CyclicBarrier(3);

        var callers = IntStream.range(0, 3)
                .mapToObj(number -> Caller.start(pool, () -> {
                    allInside.await();
                    return pool.supplyAsync(() -> number).join();
                }))
                .toList();

        assertThat(callers.stream().map(Caller::result)).containsExactly(0, 1, 2);
    }

    @Test
    void soAreCallsThatJoinTheJdksFuturesOnTheirOwnPool() {
        var pool = pool("db", 2);
        var allInside = new CyclicBarrier(2);

        var callers = IntStream.range(0, 2)
                .mapToObj(number -> Caller.start(pool, () -> {
                    allInside.await();
                    return CompletableFuture.supplyAsync(() -> number, pool)
                            .thenApplyAsync(n -> n + 1, pool)
                            .join();
                }))
                .toList();

        assertThat(callers.stream().map(Caller::result)).containsExactly(1, 2);
    }

    @Test
    void whereNoRescueIsAllowedSuchAJoinFailsAfterTheBlockTimeout() {
        var pool = pools.pool(b -> b.maxSize(1).blockTimeout(Duration.ofMillis(1)));

        var caller = Caller.start(
                pool, () -> CompletableFuture.supplyAsync(() -> 1, pool).join());

        assertThat(caller.failure())
                .hasCauseInstanceOf(RejectedExecutionException.class)
                .hasMessageContaining("block-timeout");
    }

    @Test
    void anIdleWorkerWithNoPermitDoesNotHideTheCycle() {
        var pool = pool("db", 2);
        Gate workers = pools.occupy(pool, 2);
        workers.open();
        atRest(pool);
        var allInside = new CyclicBarrier(2);

        var callers = IntStream.range(0, 2)
                .mapToObj(number -> Caller.start(pool, () -> {
                    allInside.await();
                    return pool.submit(() -> number).get();
                }))
                .toList();

        assertThat(callers.stream().map(Caller::result)).containsExactly(0, 1);
    }

    @Test
    void aCallThatItsOwnPoolsCallersWaitForIsRescued() {
        var api = pool("api", 2);
        var lookups = pool("lookups", 8);
        var allInside = new CyclicBarrier(2);

        var callers = IntStream.range(0, 2)
                .mapToObj(number -> Caller.start(api, () -> {
                    allInside.await();
                    return lookups.supplyAsync(() -> api.call(() -> number)).join();
                }))
                .toList();

        assertThat(callers.stream().map(Caller::result)).containsExactly(0, 1);
    }

    @Test
    void aWorkerThatWaitsInsideACallOnAnotherPoolIsBlockedInBoth() {
        var pool = pool("jobs", 2);
        var db = pool("db", 8);
        var allInside = new CyclicBarrier(2);

        var parents = IntStream.range(0, 2)
                .mapToObj(number -> pool.submit(() -> db.call(() -> {
                    allInside.await();
                    return pool.supplyAsync(() -> number).join();
                })))
                .toList();

        assertThat(parents).allSatisfy(parent -> assertThat(parent).succeedsWithin(Duration.ofSeconds(20)));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void callsThatEnterPoolsWithGroupsOrCapsInDrawnOrdersAllFinish(int seed) {
        var random = new Random(seed);
        List<ManagedExecutor> views = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            var pool = pool("pool" + i, 3 + random.nextInt(7));
            if (random.nextInt(4) == 0) {
                pool.reconfigure(settings -> settings.maxActivePerGroup(2));
            }
            views.add(pool.group("a"));
        }
        var entrance = new CountDownLatch(1);

        List<Caller<Integer>> callers = new ArrayList<>();
        for (int i = 0; i < 24; i++) {
            Collections.shuffle(views, random);
            List<ManagedExecutor> order = List.copyOf(views);
            callers.add(Caller.queue(order.get(0), () -> {
                assertThat(entrance.await(1, TimeUnit.MINUTES)).isTrue();
                return order.get(1).call(() -> order.get(2).call(() -> 1));
            }));
        }
        entrance.countDown();

        assertThat(callers.stream().map(Caller::result)).containsOnly(1);
    }

    @Test
    void aPoolThatIsOnlyBusyLendsNothing() {
        var outer = pool("outer", 2);
        var inner = pool("inner", 2);
        Gate gate = Caller.occupy(pools, inner, 2);

        var waiting =
                List.of(Caller.queue(outer, () -> inner.call(() -> 1)), Caller.queue(outer, () -> inner.call(() -> 2)));

        assertThat(waiting).noneMatch(Caller::isDone);
        gate.open();
        assertThat(waiting.stream().map(Caller::result)).containsExactly(1, 2);
        assertThat(atRest(inner).rescued()).isZero();
    }
}
