package dev.weir.internal.monitor;

import static dev.weir.testing.Pools.atRest;
import static dev.weir.testing.Pools.eventually;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Finding;
import dev.weir.ManagedExecutor;
import dev.weir.RejectionPolicy;
import dev.weir.internal.Internals;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.time.Clock;
import dev.weir.testing.Caller;
import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The detectors look at real pools, at times that the tests choose. */
class IncidentTest {

    @RegisterExtension
    final Pools pools = new Pools();

    private static long in(double seconds) {
        return Clock.now() + (long) (seconds * 1e9);
    }

    private static Detector detector(ManagedExecutor pool, BiFunction<PoolView, TaskSamples, Detector> kind) {
        PoolView view = Internals.viewOf(pool);
        return kind.apply(view, new TaskSamples(view));
    }

    private static void runQuickly(ManagedExecutor pool, int times) {
        for (int i = 0; i < times; i++) {
            pool.runAsync(() -> {}).join();
        }
    }

    private static Optional<Finding> finding(ManagedExecutor pool, Finding.Kind kind) {
        return pool.snapshot().findings().stream()
                .filter(found -> found.kind() == kind)
                .findAny();
    }

    private static Detector stall(ManagedExecutor pool) {
        return detector(pool, (view, samples) -> new StallDetector(view, samples, new Impact(view, visitor -> {})));
    }

    private static Detector stuck(ManagedExecutor pool) {
        return detector(
                pool,
                (view, samples) ->
                        new StuckDetector(view, samples, new Impact(view, visitor -> {}), (StallDetector) stall(pool)));
    }

    @Test
    void aStallStaysWhenOneOfItsTasksIsCancelled() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(2)).named("stock");
        runQuickly(pool, 20);
        var started = new Semaphore(0);
        for (int i = 0; i < 4; i++) {
            pool.submit(() -> {
                started.release();
                return new SynchronousQueue<>().take();
            });
        }
        started.acquireUninterruptibly(2);
        Detector stall = stall(pool);
        stall.check(in(0), 0, null);
        stall.check(in(0), 0, null);
        Finding finding = stall.check(in(6), 0, null);

        assertThat(pool.cancel(finding.running().get(0).id())).isTrue();
        started.acquireUninterruptibly();

        assertThat(stall.check(in(7), 0, finding)).isNotNull();
        assertThat(Internals.viewOf(pool)
                        .pool()
                        .statistics()
                        .label("stock")
                        .successfulRunTime()
                        .count())
                .as("a cancelled run is not a usual one")
                .isEqualTo(20);
    }

    @Test
    void overdueRunsAreStuckOnlyOnceCallersWaitForThem() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(8)).named("stock");
        runQuickly(pool, 20);
        Gate gate = pools.gate();
        List<CompletableFuture<Void>> runs = List.of(pool.runAsync(gate), CompletableFuture.runAsync(gate, pool));
        gate.awaitArrivals(2);
        assertThat(stuck(pool).check(in(3600), 0, null)).isNull();

        runs.forEach(run -> new Thread(run::join).start());

        eventually(() -> stuckAtSecondLook(pool, 7) != null);
        assertThat(stuck(pool).check(in(7), 0, null))
                .as("a wait that has just begun, as for a loop that is being stopped")
                .isNull();
        Finding finding = stuckAtSecondLook(pool, 7);
        assertThat(finding.evidence()).contains("2 of them in 'stock'", "Callers wait");
        assertThat(finding.running())
                .hasSize(2)
                .allMatch(task -> task.id() != null && !task.stack().isEmpty());
        assertThat(stuck(pool).check(in(60), in(59), null))
                .as("after a pause of the process")
                .isNull();
    }

    @Test
    void aFirstRunIsStuckForAWaiterButNotForAStage() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(8));
        Gate gate = pools.gate();
        CompletableFuture<Void> loop = pool.runAsync(gate);
        loop.exceptionally(failure -> null);
        gate.awaitArrivals(1);
        assertThat(stuck(pool).check(in(3600), 0, null)).isNull();

        new Thread(loop::join).start();

        eventually(() -> stuckAtSecondLook(pool, 32) != null);
    }

    private Finding stuckAtSecondLook(ManagedExecutor pool, int seconds) {
        Detector stuck = stuck(pool);
        stuck.check(in(seconds - 1), 0, null);
        return stuck.check(in(seconds), 0, null);
    }

    @Test
    void aTaskThatItsCallerRunsIsNoVictim() {
        ManagedExecutor pool =
                pools.pool(builder -> builder.maxSize(1).queueCapacity(0).rejectionPolicy(RejectionPolicy.CALLER_RUNS));
        Gate gate = pools.occupy(pool, 1);
        pool.execute(() -> {});
        gate.open();

        eventually(() -> pool.diagnose().saturations().get(0).end() != null);
        assertThat(pools.warnings()).isEmpty();
    }

    @Test
    void aRunningTaskGivesItsSerialKey() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(4));
        pools.occupy(pool.serial("order\n7"), 1);
        pools.occupy(pool.group("acme").serial(8), 1);
        pools.occupy(pool, 1);

        assertThat(pool.runningTasks(10, false))
                .extracting(Finding.RunningTask::serialKey)
                .containsExactlyInAnyOrder("order 7", "8", null);
    }

    @Test
    void aMessageExplainsAQueueAboveItsCapacity() {
        assertThat(new PoolView.Reading(4, 4, 4, 103, 100))
                .hasToString("threads 4 of 4, active 4, queued 103 with 3 in spare slots");
    }

    @Test
    void anExpectedExceptionFailsItsTaskQuietly() {
        ManagedExecutor pool = pools.pool(builder -> builder.expectedExceptions(IllegalArgumentException.class));
        for (int i = 0; i < 30; i++) {
            assertThat(pool.named("parse").supplyAsync(() -> Integer.parseInt("x")))
                    .failsWithin(Duration.ofSeconds(20));
            assertThat(CompletableFuture.supplyAsync(() -> Integer.parseInt("x"), pool))
                    .failsWithin(Duration.ofSeconds(20));
        }
        var failing = new FailingDetector(Internals.viewOf(pool));
        failing.read(in(0));

        assertThat(atRest(pool).failed()).isEqualTo(60);
        assertThat(failing.isAnyFailing()).isFalse();
        assertThat(pools.errors()).isEmpty();

        assertThat(pool.supplyAsync(() -> List.of().get(0))).failsWithin(Duration.ofSeconds(20));
        assertThat(pools.errors()).hasSize(1);
    }

    @Test
    void burstsAndAFallingWaitAreNoBacklog() {
        assertThat(longestBacklog(second -> second % 6)).as("bursts that drain").isLessThan(7);
        assertThat(longestBacklog(second -> Math.max(0, 8 - second / 3)))
                .as("falling")
                .isLessThan(10);
        assertThat(longestBacklog(second -> 0.9)).as("short").isZero();
        assertThat(longestBacklog(second -> 3 + 0.3 * Math.sin(second)))
                .as("steady")
                .isGreaterThan(50);
    }

    private static long longestBacklog(DoubleUnaryOperator waitAt) {
        var trend = new WaitTrend();
        return NANOSECONDS.toSeconds(LongStream.range(1, 300)
                .map(tick -> trend.update(
                        tick * 200_000_000,
                        new WaitTrend.Reading((long) (waitAt.applyAsDouble(tick / 5.0) * 1e9), 100, tick, tick, 0)))
                .max()
                .orElseThrow());
    }

    @Test
    void aNameThatMostlyFailsIsFoundAmongHealthyOnes() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(2));
        runQuickly(pool.named("price"), 500);
        for (int i = 0; i < 30; i++) {
            pool.named("stock").execute(() -> {
                throw new IllegalStateException("private");
            });
        }

        eventually(() -> finding(pool, Finding.Kind.FAILING).isPresent());
        assertThat(finding(pool, Finding.Kind.FAILING).orElseThrow().evidence())
                .endsWith("runs of 'stock' failed, most recently with java.lang.IllegalStateException.");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 20, 5000})
    void failingIsRaisedOnceAndClearedOnceAtAnyRate(int runsPerSecond) {
        var random = new SplittableRandom(runsPerSecond);
        var share = new FailureShare();
        List<Integer> changes = new ArrayList<>();
        long failed = 0;
        for (int second = 1; second <= 3000; second++) {
            double failing = second > 1000 && second <= 2000 ? 0.8 : 0.1;
            failed +=
                    random.doubles(runsPerSecond).filter(draw -> draw < failing).count();
            boolean before = share.isFailing();
            share.update(SECONDS.toNanos(second), (long) second * runsPerSecond - failed, failed);
            if (share.isFailing() != before) {
                changes.add(second / 100);
            }
        }
        assertThat(changes).containsExactly(10, 20);
    }

    @Test
    void failingStandsBetweenTheRunsOfARareJobAndClearsWhenItStops() {
        var share = new FailureShare();
        for (int second = 1; second <= 6000; second++) {
            share.update(SECONDS.toNanos(second), 0, second / 300);
            assertThat(share.isFailing()).isEqualTo(second >= 3000);
        }
        share.update(SECONDS.toNanos(7000), 0, 20);
        assertThat(share.isFailing()).isFalse();
    }

    @Test
    void callsThatWaitOutTheBlockTimeoutAreNotSaidToMissADeadline() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1).blockTimeout(Duration.ofMillis(1)));
        Caller.occupy(pools, pool, 1);

        eventually(() -> Caller.start(pool, () -> 1).failure() != null
                && finding(pool, Finding.Kind.SATURATED).isPresent());

        assertThat(finding(pool, Finding.Kind.SATURATED).orElseThrow().evidence())
                .contains("block-timeout")
                .doesNotContain("deadline");
    }

    @Test
    void stuckCallsAreNotSaidToBeOnWorkers() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(8));
        Caller.occupy(pools, pool, 2);
        Detector stuck = stuck(pool);

        stuck.check(in(40), 0, null);

        assertThat(stuck.check(in(42), 0, null).evidence()).startsWith("2 of 8 callers have been in one call for");
    }

    @Test
    void oneSlowTaskIsNamedOnlyWithTheSetting() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(8));
        pools.occupy(pool.named("export"), 1);
        assertThat(detector(pool, SlowTaskDetector::new).check(in(3600), 0, null))
                .isNull();

        pool.reconfigure(settings -> settings.slowTaskAfter(Duration.ofMillis(50)));

        eventually(() -> finding(pool, Finding.Kind.SLOW_TASK).isPresent());
        assertThat(finding(pool, Finding.Kind.SLOW_TASK).orElseThrow().evidence())
                .startsWith("Task 'export' has run for");
    }
}
