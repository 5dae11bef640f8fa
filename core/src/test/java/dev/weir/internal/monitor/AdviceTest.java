package dev.weir.internal.monitor;

import static dev.weir.internal.simulation.Downstream.HANG;
import static dev.weir.internal.simulation.Events.MS;
import static dev.weir.internal.simulation.Events.SECOND;
import static dev.weir.testing.Pools.atRest;
import static dev.weir.testing.Pools.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Finding.Kind;
import dev.weir.Growth;
import dev.weir.ManagedExecutor;
import dev.weir.PoolBuilder;
import dev.weir.PoolType;
import dev.weir.RejectionPolicy;
import dev.weir.internal.Internals;
import dev.weir.internal.simulation.Downstream;
import dev.weir.internal.simulation.Periodic;
import dev.weir.internal.simulation.Simulation;
import dev.weir.internal.simulation.Source;
import dev.weir.internal.simulation.Work;
import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** For each piece of advice, a pool that is given it, and the same pool doing better once it has followed it. */
class AdviceTest {

    private static final long END = 20 * SECOND;

    @RegisterExtension
    final Pools pools = new Pools();

    @ParameterizedTest
    @EnumSource
    void followingItHelps(Advice advice) {
        // An expression, so that new advice does not compile without a case.
        Runnable trial = switch (advice) {
            case CALL_TIMEOUT ->
                () -> compare(advice, builder -> builder.maxSize(4), none(), (simulation, followed) -> {
                    Downstream call = simulation.downstream(20);
                    simulation.events.at(
                            5 * SECOND, () -> call.takes(random -> random.nextInt(4) > 0 ? 20 : followed ? 200 : HANG));
                    return inTime(
                            simulation.source(Work.on(simulation.pool, call)).open(20, 0, END));
                });
            case MORE_THREADS ->
                () -> compare(
                        advice,
                        builder -> builder.maxSize(4),
                        builder -> builder.maxSize(12),
                        (simulation, followed) ->
                                inTime(source(simulation, simulation.pool).open(80, 0, END)));
            case SEND_LESS ->
                () -> compare(
                        advice,
                        builder -> builder.maxSize(8).queueCapacity(50),
                        none(),
                        (simulation, followed) -> inTime(source(simulation, simulation.pool.group("noisy"))
                                .open(followed ? 30 : 200, 0, END)));
            case LONGER_QUEUE ->
                () -> compare(
                        advice,
                        builder -> builder.maxSize(8).queueCapacity(10),
                        builder -> builder.queueCapacity(50),
                        (simulation, followed) ->
                                inTime(source(simulation, simulation.pool).burst(40, SECOND)));
            case LONGER_QUEUE_TIMEOUT ->
                () -> compare(
                        advice,
                        builder -> builder.maxSize(8).queueTimeout(Duration.ofMillis(100)),
                        builder -> builder.queueTimeout(Duration.ofSeconds(1)),
                        (simulation, followed) ->
                                inTime(source(simulation, simulation.pool).burst(40, SECOND)));
            case SHORT_QUEUE_TIMEOUT ->
                () -> compare(
                        advice,
                        builder -> builder.maxSize(4),
                        builder -> builder.queueTimeout(Duration.ofMillis(500)),
                        (simulation, followed) ->
                                inTime(source(simulation, simulation.pool).open(60, 0, END)));
            case THREADS_FIRST ->
                () -> compare(
                        advice,
                        builder -> builder.coreSize(2).maxSize(16),
                        builder -> builder.growth(Growth.THREADS_FIRST),
                        (simulation, followed) ->
                                inTime(source(simulation, simulation.pool).open(40, 0, END)));
            case RESUME ->
                () -> compare(
                        advice, builder -> builder.maxSize(4).queueCapacity(10), none(), (simulation, followed) -> {
                            simulation.pool.reconfigure(settings -> settings.paused(!followed));
                            return inTime(source(simulation, simulation.pool).open(10, 0, END));
                        });
            case ROOM_FOR_TIMERS ->
                () -> compare(
                        advice,
                        builder -> builder.type(PoolType.SCHEDULED).queueCapacity(10),
                        builder -> builder.queueCapacity(100),
                        (simulation, followed) -> {
                            long accepted = IntStream.range(0, 100)
                                    .filter(timer -> trySchedule(simulation))
                                    .count();
                            return () -> accepted / 100.0;
                        });
            case THREAD_FOR_EACH_JOB ->
                () -> compare(
                        advice,
                        builder -> builder.type(PoolType.SCHEDULED).maxSize(1),
                        builder -> builder.maxSize(2),
                        (simulation, followed) -> {
                            Periodic.every(
                                    200 * MS, 0, Work.on(simulation.pool.named("poll"), simulation.downstream(1)));
                            Periodic.every(
                                    SECOND,
                                    0,
                                    Work.on(
                                            simulation.pool.named("report"),
                                            simulation.downstream(0).takes(any -> 4000)));
                            return () -> simulation.pool.snapshot().tasks().succeeded() / 100.0;
                        });
            case EXPECT_EXCEPTION -> this::anExpectedExceptionIsNoError;
            case COMPOSE -> this::composingNeedsNoRescue;
            case OWN_FUTURES -> this::aWaitOnThePoolsOwnFuturesEnds;
            case ASYNC_STAGE -> this::anAsyncStageHoldsNoCallbackThread;
            case OWN_SUPPLY_ASYNC -> this::thePoolsOwnFutureIsLoggedWhereAHiddenOneIsNot;
        };
        trial.run();
    }

    private static Consumer<PoolBuilder> none() {
        return builder -> {};
    }

    private static Source source(Simulation simulation, ManagedExecutor view) {
        return simulation.source(Work.on(view, simulation.downstream(100)));
    }

    private static DoubleSupplier inTime(Source source) {
        return () -> source.requests()
                .mapToInt(request -> request.succeededWithin(SECOND) ? 1 : 0)
                .average()
                .orElseThrow();
    }

    private static boolean trySchedule(Simulation simulation) {
        try {
            Periodic.every(END, 2 * END, Work.on(simulation.pool, simulation.downstream(1)));
            return true;
        } catch (RejectedExecutionException e) {
            return false;
        }
    }

    /** The workload gives the share of its work that was done in time. */
    private static void compare(
            Advice advice,
            Consumer<PoolBuilder> settings,
            Consumer<PoolBuilder> change,
            BiFunction<Simulation, Boolean, DoubleSupplier> workload) {
        double[] share = new double[2];
        for (boolean followed : List.of(false, true)) {
            share[followed ? 1 : 0] = Simulation.of(0, followed ? settings.andThen(change) : settings, simulation -> {
                var recorder = new FindingRecorder(simulation);
                DoubleSupplier done = workload.apply(simulation, followed);
                simulation.runUntil(END + SECOND);
                if (!followed) {
                    assertThat(recorder.episodes)
                            .anyMatch(episode -> episode.first.advice().contains(advice.text));
                    if (EnumSet.of(Advice.RESUME, Advice.ROOM_FOR_TIMERS, Advice.SEND_LESS)
                            .contains(advice)) {
                        assertThat(recorder.only(Kind.SATURATED).last.advice())
                                .contains(advice.text)
                                .doesNotContain("max-size");
                    }
                }
                return done.getAsDouble();
            });
        }
        assertThat(share[1]).isGreaterThan(share[0] + 0.3);
    }

    private void anExpectedExceptionIsNoError() {
        for (ManagedExecutor pool : List.of(
                pools.pool(none()), pools.pool(builder -> builder.expectedExceptions(NumberFormatException.class)))) {
            pool.execute(() -> Integer.parseInt("x"));
            atRest(pool);
            assertThat(pools.errors()).hasSize(1);
        }
    }

    private void composingNeedsNoRescue() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1));

        assertThat(pool.supplyAsync(() -> pool.supplyAsync(() -> 1).join())).failsWithin(Duration.ofSeconds(20));
        assertThat(pool.supplyAsync(() -> 0).thenCompose(parent -> pool.supplyAsync(() -> 1)))
                .succeedsWithin(Duration.ofSeconds(20));
    }

    /** {@code FindingsTest} has the same parents starve on a latch. */
    private void aWaitOnThePoolsOwnFuturesEnds() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(2));
        Gate start = pools.gate();
        Runnable parent = () -> pool.all(start.pass(pool).runAsync(() -> {})).join();
        var parents = pool.all(pool.runAsync(parent), pool.runAsync(parent));
        start.awaitArrivals(2);
        start.open();

        assertThat(parents).succeedsWithin(Duration.ofSeconds(20));
    }

    private void anAsyncStageHoldsNoCallbackThread() {
        ManagedExecutor other = pools.pool("other", none());
        for (boolean followed : List.of(false, true)) {
            ManagedExecutor pool = pools.pool(
                    builder -> builder.maxSize(1).queueCapacity(1).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST));
            pools.occupy(pool, 1);
            Gate blocked = pools.gate();
            CompletableFuture<Void> evicted = pool.runAsync(() -> {});
            if (followed) {
                evicted.whenCompleteAsync((value, failure) -> blocked.run(), other);
            } else {
                evicted.whenComplete((value, failure) -> blocked.run());
            }
            pool.execute(() -> {});
            blocked.awaitArrivals(1);

            eventually(() -> Internals.viewOf(pool).pool().callbacks().isIdle() == followed);
        }
    }

    /** A wrapper that the pool cannot see into stands for a JVM on which it cannot see into the JDK's tasks. */
    private void thePoolsOwnFutureIsLoggedWhereAHiddenOneIsNot() {
        ManagedExecutor pool = pools.pool(none());
        CompletableFuture.supplyAsync(() -> Integer.parseInt("x"), task -> {
            List<Runnable> hidden = List.of(task);
            pool.execute(() -> hidden.get(0).run());
        });
        atRest(pool);
        assertThat(pools.errors()).isEmpty();

        pool.supplyAsync(() -> Integer.parseInt("x"));
        atRest(pool);
        assertThat(pools.errors()).hasSize(1);
    }
}
