package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static dev.weir.testing.Pools.eventually;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.internal.time.Clock;
import dev.weir.testing.Gate;
import dev.weir.testing.Kind;
import dev.weir.testing.ManualDeadlines;
import dev.weir.testing.Pools;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a deadline does to a task that obeys it. */
class DeadlineTest {

    private static final Duration HOUR = ofHours(1);
    private static final Duration LATER = ofHours(2);
    private static final Runnable NEVER_RUN = () -> {
        throw new AssertionError("It started after its deadline");
    };

    @RegisterExtension
    final Pools pools = new Pools();

    private ManagedExecutor pool;
    private ManualDeadlines time;

    private void build(Consumer<PoolBuilder> settings) {
        pool = pools.pool(builder -> settings.accept(builder.maxSize(1).inheritDeadline(true)));
        time = new ManualDeadlines(pool);
    }

    private static void assertExpired(Future<?> future) {
        assertThatThrownBy(future::get)
                .cause()
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContaining("waited past its deadline");
    }

    /** On a thread whose clock stands still, so that a slow machine cannot make the submission too late. */
    private static <T> T instantly(Supplier<T> submission) {
        return CompletableFuture.supplyAsync(submission, work -> {
                    var thread = new Clock.Simulated(work);
                    thread.now = Clock.now();
                    thread.start();
                })
                .join();
    }

    @ParameterizedTest
    @EnumSource
    void aWaitingTaskExpiresAndFreesItsSlotWhileEveryWorkerIsStuck(WayIn way) {
        build(builder -> builder.queueCapacity(5));
        pools.occupy(pool, 1);
        pool.reconfigure(settings -> settings.deadline(HOUR));
        Future<?> future = way.offer(pool, NEVER_RUN);

        time.passTo(ofMinutes(50));
        assertThat(future.isDone()).isFalse();
        time.passTo(LATER);

        assertExpired(future);
        assertThat(pool.snapshot().queue().remaining()).isEqualTo(5);
        assertThat(pool.snapshot().tasks().count(Outcome.EXPIRED)).isOne();
    }

    @ParameterizedTest
    @MethodSource(Kind.ALL)
    void theTimerWakesForADeadlineBehindLaterOnes(Kind kind) {
        pool = pools.pool(builder -> kind.applyTo(builder).maxSize(1).inheritDeadline(true));
        pools.occupy(pool, 1);
        Future<?> untimed = Deadline.within(HOUR, () -> pool.submit(() -> {}));

        assertExpired(instantly(() -> Deadline.within(ofMillis(5), () -> pool.submit(NEVER_RUN))));
        assertThat(untimed.isDone()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"queue", "key", "cap", "group", "pause"})
    void deadlinesInAnyOrderEachExpireOnTimeWhereverTheirTasksWait(String place) {
        build(builder -> builder.maxSize(place.equals("queue") ? 1 : 4));
        switch (place) {
            case "cap" -> pool.reconfigure(settings -> settings.taskMaxActive("report", 1));
            case "group" -> pool.reconfigure(settings -> settings.maxActivePerGroup(1));
            default -> {}
        }
        ManagedExecutor view = switch (place) {
            case "key" -> pool.serial(1);
            case "group" -> pool.group("a");
            default -> pool.named("report");
        };
        pools.occupy(view, 1);
        pool.reconfigure(settings -> settings.paused(place.equals("pause")));
        List<Integer> hours =
                new ArrayList<>(IntStream.rangeClosed(1, 40).boxed().toList());
        Collections.shuffle(hours, new Random(1));
        List<Future<?>> futures = new ArrayList<>();
        hours.forEach(each -> futures.add(Deadline.within(ofHours(each), () -> view.submit(NEVER_RUN))));

        for (int hour = 1; hour <= hours.size(); hour++) {
            time.passTo(ofHours(hour));
            for (int i = 0; i < hours.size(); i++) {
                assertThat(futures.get(i).isDone()).isEqualTo(hours.get(i) <= hour);
            }
        }
        assertThat(pool.snapshot().queue().size()).isZero();
    }

    @Test
    void aKeyGoesOnAfterATaskThatExpired() throws Exception {
        build(builder -> {});
        Gate first = pools.occupy(pool.serial(1), 1);
        Future<?> second = Deadline.within(HOUR, () -> pool.serial(1).submit(NEVER_RUN));
        Future<String> third = pool.serial(1).submit(() -> "ran");

        time.passTo(LATER);
        first.open();

        assertExpired(second);
        assertThat(third.get()).isEqualTo("ran");
    }

    @Test
    void aWorkerStartsNoTaskThatTheTimerHasYetToExpire() {
        build(builder -> {});
        Gate gate = pools.occupy(pool, 1);
        Future<?> future = instantly(() -> Deadline.within(Duration.ofNanos(1), () -> pool.submit(NEVER_RUN)));

        gate.open();

        assertExpired(future);
    }

    @ParameterizedTest
    @EnumSource
    void aTaskThatIsSubmittedTooLateIsRejectedUnderAnyPolicy(RejectionPolicy policy) {
        build(builder -> builder.rejectionPolicy(policy));
        List<Callable<?>> ways = List.of(
                () -> pool.submit(NEVER_RUN),
                () -> pool.serial(1).submit(NEVER_RUN),
                () -> pool.runAsync(NEVER_RUN),
                () -> CompletableFuture.runAsync(NEVER_RUN, pool),
                () -> pool.invokeAll(List.of(() -> 1)),
                () -> pool.invokeAny(List.of(() -> 1)),
                () -> {
                    pool.execute(NEVER_RUN);
                    return null;
                });

        for (Callable<?> way : ways) {
            assertThatThrownBy(() -> Deadline.within(ZERO, way::call))
                    .isInstanceOf(RejectedExecutionException.class)
                    .hasMessageContaining("its deadline had already passed");
        }
        assertThat(atRest(pool).count(Outcome.REJECTED)).isEqualTo(ways.size());
        assertThat(pool.diagnose().saturations()).isEmpty();
    }

    @Test
    void aHandlerIsNotOfferedATaskThatIsTooLate() {
        build(builder -> builder.rejectionHandler(RejectionHandler.RejectedTask::runHere));

        assertThatThrownBy(() -> Deadline.within(ZERO, () -> pool.submit(NEVER_RUN)))
                .hasMessageContaining("already passed");
    }

    @Test
    void aBlockedSubmitterWaitsOnlyUntilItsDeadline() {
        build(builder ->
                builder.queueCapacity(0).rejectionPolicy(RejectionPolicy.BLOCK).blockTimeout(HOUR));
        pools.occupy(pool, 1);

        assertThatThrownBy(() -> Deadline.within(ofMillis(20), () -> pool.submit(NEVER_RUN)))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContaining("its deadline");
    }

    @ParameterizedTest
    @EnumSource
    void aRunningTaskTimesOutAndRunsOnInItsSlot(WayIn way) {
        build(builder -> builder.deadline(HOUR).queueCapacity(0));
        Gate gate = pools.gate();
        Future<?> future = way.offer(pool, gate);
        gate.awaitArrivals(1);

        time.passTo(LATER);

        assertThatThrownBy(future::get).hasCauseInstanceOf(PoolTimeoutException.class);
        assertThatThrownBy(() -> pool.execute(NEVER_RUN)).hasMessageContaining("the pool is full");
        gate.open();
        assertThat(atRest(pool).count(Outcome.TIMED_OUT)).isOne();
        assertThat(gate.wasInterrupted()).isFalse();
        assertThat(pools.errors()).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource
    void whatATaskThrowsAfterItsDeadlineIsLogged(WayIn way) {
        build(builder -> builder.deadline(HOUR));
        Gate gate = pools.gate();
        Future<?> future = way.offer(pool, () -> {
            throw new IllegalStateException(gate.pass("the disk is full"));
        });
        gate.awaitArrivals(1);
        time.passTo(LATER);
        assertThatThrownBy(future::get).hasCauseInstanceOf(PoolTimeoutException.class);

        gate.open();

        assertThat(atRest(pool).failed()).isZero();
        assertThat(pools.errors())
                .anyMatch(event -> event.getThrowableProxy().getMessage().equals("the disk is full"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTaskKeepsItsKeyAndItsCapUntilItReturns(boolean key) throws Exception {
        build(builder -> builder.maxSize(2).taskMaxActive("report", 1));
        ManagedExecutor view = key ? pool.serial(1) : pool.named("report");
        Gate gate = pools.gate();
        var returned = new AtomicBoolean();
        Future<?> slow = Deadline.within(HOUR, () -> view.submit(() -> returned.set(gate.pass(true))));
        gate.awaitArrivals(1);
        Future<Boolean> next = view.submit(returned::get);

        time.passTo(LATER);
        assertThatThrownBy(slow::get).hasCauseInstanceOf(PoolTimeoutException.class);
        pool.submit(() -> {}).get();
        gate.open();

        assertThat(next.get()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void runTimeoutAndTheEndpointStillInterruptATaskThatIsPastItsDeadline(boolean byId) {
        build(builder -> builder.deadline(HOUR).runTimeout(ofHours(3)));
        Gate gate = pools.occupy(pool, 1);
        time.passTo(LATER);
        assertThat(pool.snapshot().tasks().count(Outcome.TIMED_OUT)).isOne();

        if (byId) {
            pool.cancel(pool.runningTasks(1, false).get(0).id());
        } else {
            time.passTo(ofHours(4));
        }

        gate.awaitInterrupts(1);
        assertThat(atRest(pool).count(Outcome.TIMED_OUT)).isOne();
    }

    @Test
    void aDeadlineHoldsOnTheExecutorThatAHandlerChooses() throws Exception {
        var elsewhere = new LinkedBlockingQueue<Runnable>();
        build(builder -> builder.queueCapacity(0).rejectionHandler(task -> task.handTo(elsewhere::add)));
        pools.occupy(pool, 1);
        Gate gate = pools.gate();
        Future<?> running = Deadline.within(HOUR, () -> pool.submit(gate));
        Future<?> waiting = Deadline.within(HOUR, () -> pool.submit(NEVER_RUN));
        var thread = new Thread(elsewhere.remove());
        thread.start();
        gate.awaitArrivals(1);

        time.passTo(LATER);

        assertThatThrownBy(running::get).hasCauseInstanceOf(PoolTimeoutException.class);
        assertExpired(waiting);
        elsewhere.remove().run();
        gate.open();
        thread.join();
    }

    @Test
    void aChangeAppliesToLaterSubmissions() {
        build(builder -> {});
        pools.occupy(pool, 1);
        Future<?> before = pool.submit(() -> {});
        pool.reconfigure(settings -> settings.deadline(HOUR));
        Future<?> during = pool.submit(NEVER_RUN);
        pool.reconfigure(settings -> settings.deadline(null).inheritDeadline(false));
        Future<?> after = Deadline.within(ZERO, () -> pool.submit(() -> {}));

        time.passTo(LATER);

        assertExpired(during);
        assertThat(List.of(before, after)).noneMatch(Future::isDone);
    }

    @Test
    void aDelayedTaskExpiresOnceItIsDueAndLate() {
        ManagedScheduledExecutor timers = pools.scheduled(builder -> builder.maxSize(1));
        pools.occupy(timers, 1);
        timers.reconfigure(settings -> settings.deadline(ofMillis(5)));

        Future<?> due = instantly(() -> timers.schedule(NEVER_RUN, 30, MILLISECONDS));

        assertExpired(due);
    }

    @Test
    void aPeriodicRunThatIsLateIsSkippedAndTheSeriesGoesOn() throws Exception {
        ManagedScheduledExecutor timers =
                pools.scheduled(builder -> builder.maxSize(1).stopPeriodicOnFailure(true));
        Gate stuck = pools.occupy(timers, 1);
        timers.reconfigure(settings -> settings.deadline(Duration.ofNanos(1)));
        var expiredBeforeFirstRun = new CompletableFuture<Long>();
        Future<?> series = instantly(() -> timers.scheduleWithFixedDelay(
                () -> expiredBeforeFirstRun.complete(timers.snapshot().tasks().count(Outcome.EXPIRED)),
                0,
                1,
                MILLISECONDS));
        timers.reconfigure(settings -> settings.deadline(HOUR));

        stuck.open();

        assertThat(expiredBeforeFirstRun.get()).isOne();
        assertThat(series.isDone()).isFalse();
    }

    @Test
    void aDeadlockThatADeadlineWillEndIsLeftToIt() throws Exception {
        build(builder -> builder.maxSize(2));
        ManagedExecutor key = pool.serial(1);
        Future<?> parent = key.submit(
                () -> Deadline.within(HOUR, () -> key.submit(NEVER_RUN)).get());
        eventually(() -> parent.isDone() || isParked());

        time.passTo(LATER);

        assertThatThrownBy(parent::get).rootCause().hasMessageContaining("waited past its deadline");
    }

    private boolean isParked() {
        return pool.runningTasks(1, true).stream()
                .flatMap(task -> task.stack().stream())
                .anyMatch(frame -> frame.toString().contains("parkOnce"));
    }
}
