package dev.weir;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.internal.Internals;
import dev.weir.testing.Gate;
import dev.weir.testing.Kind;
import dev.weir.testing.Pools;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an adaptive pool promises whatever its limit. The simulations in {@code internal.sizing} test the limit itself. */
class AdaptivePoolTest {

    @RegisterExtension
    final Pools pools = new Pools();

    static Stream<Kind> kinds() {
        return Kind.available().stream().filter(kind -> kind != Kind.WORK_STEALING);
    }

    private static int limit(ManagedExecutor pool) {
        return pool.snapshot().threads().limit();
    }

    /** Unlike a new pool's own limit, this one outlasts the first child. */
    private static void keepALowLimitForOneTick(ManagedExecutor pool) {
        Internals.kernelOf(pool).setThreadLimit(4);
    }

    @Test
    void aNewPoolIsAtMaxSizeAsSoonAsATaskSubmitsAnother() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(64).adaptive(true));

        var limit = pool.supplyAsync(() -> {
            pool.execute(() -> {});
            return limit(pool);
        });

        assertThat(limit.join()).isEqualTo(64);
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void parentsThatJoinChildrenOnTheJdksFuturesFinish(Kind kind) {
        ManagedExecutor pool = pools.pool(
                builder -> kind.applyTo(builder).maxSize(16).adaptive(true).paused(true));
        var parents = IntStream.range(0, 15)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> CompletableFuture.supplyAsync(() -> i, pool).join(), pool))
                .toList();

        pool.reconfigure(settings -> settings.paused(false));

        assertThat(parents.stream().mapToInt(CompletableFuture::join).sum()).isEqualTo(105);
        assertThat(pools.warnings()).noneMatch(line -> line.contains("starvation"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void waitsThatOnlyTheLimitHoldsUpAreNoDeadlock(boolean rescue) {
        joinAtTheFirstLimit(rescue, pool -> {});

        assertThat(pools.warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void waitsAreNoDeadlockWhileTheWorkersFollowARisingLimit(boolean rescue) {
        for (int round = 0; round < 100; round++) {
            long delay = 4000L * round;
            joinAtTheFirstLimit(rescue, pool -> {
                LockSupport.parkNanos(delay); // Moves the rise across the search for a deadlock.
                Internals.kernelOf(pool).setThreadLimit(64);
            });
        }

        assertThat(pools.warnings()).isEmpty();
    }

    private void joinAtTheFirstLimit(boolean rescue, Consumer<ManagedExecutor> meanwhile) {
        ManagedExecutor pool =
                pools.pool(builder -> builder.maxSize(64).adaptive(true).deadlockRescue(rescue));
        keepALowLimitForOneTick(pool);
        Gate gate = pools.gate();
        var parents = IntStream.range(0, 6)
                .mapToObj(i -> pool.supplyAsync(
                        () -> gate.pass(pool).supplyAsync(() -> i).join()))
                .toList();
        gate.awaitArrivals(4);
        gate.open();
        meanwhile.accept(pool);

        assertThat(parents.stream().mapToInt(CompletableFuture::join).sum()).isEqualTo(15);
        pool.shutdown();
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void acceptsAsManyTasksAsAFixedPoolAndNeverRunsMoreThanMaxSize(Kind kind) {
        ManagedExecutor pool = pools.pool(
                builder -> kind.applyTo(builder).maxSize(7).queueCapacity(2).adaptive(true));
        Gate gate = pools.gate();
        for (int i = 0; i < 9; i++) {
            pool.execute(gate);
        }
        assertThatThrownBy(() -> pool.execute(gate)).isInstanceOf(RejectedExecutionException.class);

        gate.awaitArrivals(7);
        assertThat(limit(pool)).isEqualTo(7);
        assertThat(pool.snapshot().queue().size()).isEqualTo(2);
    }

    @Test
    void switchesOnAndOffLiveAndInterruptsNothing() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(50));
        Gate gate = pools.occupy(pool, 10);

        pool.reconfigure(settings -> settings.adaptive(true));
        assertThat(limit(pool)).isEqualTo(50);
        pool.reconfigure(settings -> settings.maxSize(3));
        assertThat(limit(pool)).isEqualTo(3);
        pool.reconfigure(settings -> settings.maxSize(50).adaptive(false));
        assertThat(limit(pool)).isEqualTo(50);

        assertThat(gate.wasInterrupted()).isFalse();
        assertThat(pool.diagnose().decisions()).isEmpty();
    }

    @Test
    void groupsAndAdmissionControlWorkUnderAMovingLimit() {
        ManagedExecutor pool =
                pools.pool(builder -> builder.maxSize(16).adaptive(true).queueTimeout(Duration.ofSeconds(30)));
        var together = new CountDownLatch(10);
        var tasks = IntStream.range(0, 10)
                .mapToObj(i -> pool.group(i % 3).submit(() -> {
                    together.countDown();
                    return together.await(20, SECONDS);
                }))
                .toList();

        assertThat(tasks).allSatisfy(task -> assertThat(task.get()).isTrue());
    }

    @Test
    void isRefusedOnAWorkStealingPoolWithTheReason() {
        assertThatThrownBy(() -> pools.pool(
                        builder -> builder.type(PoolType.WORK_STEALING).adaptive(true)))
                .isInstanceOf(InvalidSettingException.class)
                .hasMessageContaining("forked tasks that the pool can neither time nor limit");
    }

    @Test
    void callbacksThatJoinTheJdksFuturesFinish() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(32).adaptive(true));
        keepALowLimitForOneTick(pool);
        Gate gate = pools.gate();
        var chains = IntStream.range(0, 4)
                .mapToObj(i -> CompletableFuture.supplyAsync(() -> gate.pass(i), pool)
                        .thenApply(value ->
                                CompletableFuture.supplyAsync(() -> value, pool).join()))
                .toList();
        gate.awaitArrivals(4);
        gate.open();

        assertThat(chains.stream().mapToInt(CompletableFuture::join).sum()).isEqualTo(6);
    }

    @Test
    void aGroupMayUseTheSlotsOfTheThreadsThatTheLimitWithholds() {
        ManagedExecutor pool =
                pools.pool(builder -> builder.maxSize(100).queueCapacity(0).adaptive(true));
        Gate gate = pools.gate();
        for (int i = 0; i < 60; i++) {
            pool.group("one").execute(gate);
        }

        assertThat(pool.snapshot().tasks().count(Outcome.REJECTED)).isZero();
    }

    @Test
    void aFirstBurstStartsBeforeItsQueueTimeout() {
        ManagedExecutor pool =
                pools.pool(builder -> builder.maxSize(100).adaptive(true).queueTimeout(Duration.ofMillis(900)));

        pools.occupy(pool, 80);

        assertThat(pool.snapshot().tasks().count(Outcome.EXPIRED)).isZero();
    }
}
