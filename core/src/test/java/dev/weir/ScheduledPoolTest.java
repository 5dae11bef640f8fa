package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static dev.weir.testing.Pools.eventually;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ScheduledPoolTest {

    @RegisterExtension
    final Pools pools = new Pools();

    private static final Runnable NOTHING = () -> {};

    @Test
    void theSlotsOfCancelledTimersAreFreeForAnyThreadAndTheBoundStaysExact() {
        var pool = pools.scheduled(b -> b.maxSize(1).queueCapacity(20));
        Supplier<ScheduledFuture<?>> timer = () -> pool.schedule(() -> {}, 1, TimeUnit.HOURS);
        Stream.generate(timer).limit(20).toList().forEach(each -> each.cancel(false));
        assertThat(pool.isQuiet() && pool.snapshot().queue().size() == 0).isTrue();

        var others = CompletableFuture.supplyAsync(
                        () -> Stream.generate(timer).limit(20).toList())
                .join();

        assertThatThrownBy(timer::get).isInstanceOf(RejectedExecutionException.class);
        pool.reconfigure(b -> b.queueCapacity(10));
        others.get(0).cancel(false);
        assertThatThrownBy(timer::get).isInstanceOf(RejectedExecutionException.class);
        assertThat(pool.snapshot().queue().size()).isEqualTo(19);
    }

    @Test
    void tasksDueTogetherKeepTheirOrderOnOneThreadAndNoneIsEarly() {
        ManagedScheduledExecutor pool = pools.scheduled(builder -> builder.maxSize(1));
        List<Integer> order = new ArrayList<>();
        var early = new AtomicInteger();
        for (int i = 0; i < 900; i++) {
            int number = i;
            long earliest = System.nanoTime() + MILLISECONDS.toNanos(20);
            pool.schedule(
                    () -> {
                        order.add(number);
                        early.addAndGet(System.nanoTime() < earliest ? 1 : 0);
                    },
                    20,
                    MILLISECONDS);
        }
        atRest(pool);
        assertThat(order).hasSize(900).isSorted();
        assertThat(early).hasValue(0);
    }

    @Test
    void zeroNegativeAndHugeDelaysAreHandled() throws Exception {
        ManagedScheduledExecutor pool = pools.scheduled(builder -> builder.maxSize(1));
        ScheduledFuture<?> never = pool.schedule(NOTHING, Long.MAX_VALUE, DAYS);
        var once = new CountDownLatch(1);
        ScheduledFuture<?> rare = pool.scheduleAtFixedRate(once::countDown, Long.MIN_VALUE, Long.MAX_VALUE, DAYS);

        assertThat(pool.schedule(() -> 1, 0, SECONDS).get()).isEqualTo(1);
        assertThat(pool.schedule(() -> 2, Long.MIN_VALUE, DAYS).get()).isEqualTo(2);
        assertThat(pool.schedule(() -> 3, 1, MILLISECONDS).get()).isEqualTo(3);
        once.await();
        eventually(() -> rare.getDelay(DAYS) > 100_000);
        assertThat(never.getDelay(DAYS)).isGreaterThan(100_000);
        assertThat(never.isDone()).isFalse();
    }

    @Test
    void pendingTasksCountAgainstTheCapacityAndCancellingFreesAPlace() throws Exception {
        ManagedScheduledExecutor pool = pools.scheduled(
                builder -> builder.maxSize(2).queueCapacity(2).rejectionPolicy(RejectionPolicy.CALLER_RUNS));
        ScheduledFuture<?> first = pool.schedule(NOTHING, 1, HOURS);
        pool.scheduleAtFixedRate(NOTHING, 1, 1, HOURS);

        assertThat(pool.snapshot().queue().size()).isEqualTo(2);
        assertThatThrownBy(() -> pool.schedule(NOTHING, 1, HOURS)).isInstanceOf(RejectedExecutionException.class);
        assertThat(pool.submit(() -> "a thread is free").get()).isNotNull();
        first.cancel(false);
        assertThat(pool.schedule(() -> 1, 1, MILLISECONDS).get()).isEqualTo(1);
    }

    @Test
    void aPeriodicTaskNeverOverlapsItselfAndGoesOnAfterFailures() throws Exception {
        ManagedScheduledExecutor pool = pools.scheduled(builder -> builder.maxSize(4));
        var inside = new AtomicInteger();
        var most = new AtomicInteger();
        var runs = new CountDownLatch(500);
        ScheduledFuture<?> series = pool.scheduleAtFixedRate(
                () -> {
                    most.accumulateAndGet(inside.incrementAndGet(), Math::max);
                    Thread.yield();
                    inside.decrementAndGet();
                    runs.countDown();
                    throw new IllegalStateException("again");
                },
                0,
                1,
                NANOSECONDS);

        runs.await();

        assertThat(series.cancel(false)).isTrue();
        assertThat(atRest(pool).failed()).isGreaterThanOrEqualTo(500);
        assertThat(most).hasValue(1);
        assertThat(pools.errors()).isNotEmpty();
    }

    @Test
    void aSettingEndsAPeriodicTaskAtItsFirstFailure() {
        ManagedScheduledExecutor pool = pools.scheduled(builder -> builder.stopPeriodicOnFailure(true));
        ScheduledFuture<?> series = pool.scheduleAtFixedRate(
                () -> {
                    throw new ArithmeticException();
                },
                0,
                1,
                NANOSECONDS);
        assertThatThrownBy(series::get).hasCauseInstanceOf(ArithmeticException.class);
        assertThat(atRest(pool).submitted()).isEqualTo(1);
        assertThat(pools.errors()).hasSize(1);
    }

    @Test
    void aPeriodicTaskIsNeitherEvictedNorExpiredFromAFullQueue() throws Exception {
        ManagedScheduledExecutor pool = pools.scheduled(
                builder -> builder.maxSize(1).queueCapacity(2).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST));
        Gate gate = pools.occupy(pool, 1);
        pool.reconfigure(s -> s.queueTimeout(Duration.ofMillis(1)));
        var runs = new CountDownLatch(5);
        pool.scheduleWithFixedDelay(runs::countDown, 0, 1, MILLISECONDS);
        eventually(() -> {
            pool.execute(NOTHING);
            pool.execute(NOTHING);
            return pool.snapshot().tasks().count(Outcome.EXPIRED) > 5;
        });

        gate.open();

        assertThat(runs.await(20, SECONDS)).isTrue();
    }

    @Test
    void aRhythmOfItsOwnEndsTheSeriesWithNull() throws Exception {
        ManagedScheduledExecutor pool = pools.scheduled(builder -> {});
        var runs = new AtomicInteger();
        pool.scheduleRepeatedly(
                        runs::incrementAndGet, Duration.ZERO, () -> runs.get() < 3 ? Duration.ofMillis(1) : null)
                .get();
        assertThat(atRest(pool).succeeded()).isEqualTo(3);
    }

    @Test
    void shutdownStopsPeriodicTasksAndStillRunsDelayedOnes() throws Exception {
        ManagedScheduledExecutor pool = pools.scheduled(builder -> {});
        ScheduledFuture<?> series = pool.scheduleAtFixedRate(NOTHING, 1, 1, HOURS);
        ScheduledFuture<Integer> delayed = pool.schedule(() -> 1, 30, MILLISECONDS);

        pool.shutdown();

        assertThat(series.isCancelled()).isTrue();
        assertThat(delayed.get()).isEqualTo(1);
        assertThat(pool.awaitTermination(20, SECONDS)).isTrue();
    }

    @Test
    void windingDownAbandonsWhatCannotRunInTime() throws Exception {
        ManagedScheduledExecutor pool = pools.scheduled(builder -> {});
        ScheduledFuture<?> series = pool.scheduleAtFixedRate(NOTHING, 1, 1, HOURS);
        ScheduledFuture<?> late = pool.schedule(NOTHING, 3, HOURS);
        ScheduledFuture<?> inTime = pool.schedule(NOTHING, 1, HOURS);

        pool.windDown(Duration.ofHours(2));

        assertThat(series.isCancelled()).isTrue();
        assertThatThrownBy(late::get).hasMessageContaining("would not be due");
        assertThatThrownBy(pool.schedule(NOTHING, 3, HOURS)::get).hasMessageContaining("would not be due");
        assertThat(pool.schedule(() -> 1, 1, MILLISECONDS).get()).isEqualTo(1);
        assertThat(pool.submit(() -> 1).get()).isEqualTo(1);
        assertThat(inTime.isDone()).isFalse();
        assertThat(pools.errors()).isEmpty();
    }

    @Test
    void abandoningLateTasksSparesThoseFromBeforeTheWindDownAndAfterItself() throws Exception {
        ManagedScheduledExecutor pool = pools.scheduled(builder -> {});
        ScheduledFuture<?> early = pool.schedule(NOTHING, 1, HOURS);
        pool.abandonLateTasks();
        pool.windDown(Duration.ofHours(2));
        ScheduledFuture<?> late = pool.schedule(NOTHING, 1, HOURS);
        ScheduledFuture<?> series = pool.scheduleAtFixedRate(NOTHING, 1, 1, HOURS);
        assertThat(series.isDone()).isFalse();

        pool.abandonLateTasks();

        assertThatThrownBy(late::get).hasMessageContaining("shutting down");
        assertThat(series.isCancelled()).isTrue();
        assertThat(pool.schedule(() -> 1, 1, MILLISECONDS).get()).isEqualTo(1);
        assertThat(early.isDone()).isFalse();
        assertThat(pool.isDrained()).isFalse();
    }

    @Test
    void whatALateTaskSubmitsToAnotherPoolIsLateToo() throws Exception {
        ManagedScheduledExecutor timers = pools.scheduled(builder -> {});
        ManagedExecutor other = pools.pool("other", builder -> builder.maxSize(1));
        Gate gate = pools.gate();
        timers.windDown(Duration.ofHours(2));
        var next = timers.schedule(
                        () -> CompletableFuture.runAsync(gate, other)
                                .thenApplyAsync(nothing -> timers.schedule(NOTHING, 1, HOURS), other),
                        1,
                        MILLISECONDS)
                .get();
        gate.awaitArrivals(1);
        assertThat(other.isDrained()).isTrue();

        other.execute(NOTHING);
        assertThat(other.isDrained()).isFalse();

        timers.abandonLateTasks();
        gate.open();
        assertThatThrownBy(() -> next.get().get(0, SECONDS)).hasMessageContaining("shutting down");
    }

    @Test
    void byDefaultThousandsOfTimersCanBePending() {
        ManagedScheduledExecutor pool = pools.scheduled(builder -> {});

        IntStream.range(0, 1500).forEach(i -> pool.schedule(NOTHING, 1, HOURS));

        assertThat(pool.snapshot().queue().size()).isEqualTo(1500);
        assertThat(pool.settings().queueCapacity()).isEqualTo(100_000);
        assertThat(pools.pool("plain", builder -> {}).settings().queueCapacity())
                .isEqualTo(1000);
    }

    @Test
    void cancelledTasksDoNotPileUpBehindAnEarlierOne() {
        ManagedScheduledExecutor pool = pools.scheduled(builder -> builder.queueCapacity(20_000));
        pool.schedule(NOTHING, 1, HOURS);
        List<ScheduledFuture<?>> futures = new ArrayList<>();
        IntStream.range(0, 10_000).forEach(i -> futures.add(pool.schedule(NOTHING, 2, HOURS)));
        var shell = new WeakReference<>(futures.get(0));

        futures.forEach(future -> future.cancel(false));
        futures.clear();

        eventually(() -> {
            System.gc();
            return shell.get() == null;
        });
    }
}
