package dev.weir.internal.overload;

import static dev.weir.internal.simulation.Events.MS;
import static dev.weir.internal.simulation.Events.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.PoolBuilder;
import dev.weir.internal.simulation.Downstream;
import dev.weir.internal.simulation.Request.Result;
import dev.weir.internal.simulation.Simulation;
import dev.weir.internal.simulation.Source;
import dev.weir.internal.simulation.Work;
import dev.weir.testing.Effort;
import java.time.Duration;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A real pool with a deadline and no queue timeout, overloaded on simulated time. */
class DeadlineOverloadTest {

    private static final long DEADLINE = 500 * MS;

    static IntStream seeds() {
        return IntStream.range(0, Effort.times(9));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void nearlyAllOfTheCapacityGoesToRequestsThatEndInTime(int seed) {
        var random = new Random(seed * 7919L);
        int threads = 2 + random.nextInt(15);
        int tasks = 1 + random.nextInt(5);
        double millis = 10 + random.nextInt(25);
        int queue = random.nextBoolean() ? threads + 2 : 10_000;
        double capacity = threads * 1000 / (tasks * millis);
        double load = 2 + random.nextInt(9);

        double served = Simulation.of(seed, settings(threads, queue), simulation -> {
            Downstream downstream = simulation.downstream(millis);
            Work chain = Work.on(simulation.pool, downstream);
            for (int i = 1; i < tasks; i++) {
                chain = Work.on(simulation.pool, downstream).then(chain);
            }
            Source source = simulation.source(chain).open(load * capacity, 0, 9 * SECOND);
            simulation.runUntil(10 * SECOND);
            return inTimePerSecond(source, 3, 9);
        });

        assertThat(served / capacity)
                .as("%d threads, queue %d, %d tasks of %.0f ms, load %.0f", threads, queue, tasks, millis, load)
                .isGreaterThan(0.95);
    }

    @Test
    void runsThatTakeUpToThreeQuartersOfTheDeadlineAreLeftTheTime() {
        double served = Simulation.of(1, settings(30, 1000), simulation -> {
            Source source = simulation.source(Work.on(simulation.pool, simulation.downstream(250)));
            source.open(500, 0, 9 * SECOND);
            simulation.runUntil(10 * SECOND);
            return inTimePerSecond(source, 3, 9);
        });

        assertThat(served / (30 / 0.25)).isGreaterThan(0.95);
    }

    @ParameterizedTest
    @ValueSource(doubles = {450, 2000, 60_000})
    void runTimesThatAreNoLongerTrueRefuseNothingForLong(double slowMillis) {
        long end = 130;
        long refused = Simulation.of(1, settings(8, 1000), simulation -> {
            Downstream downstream = simulation.downstream(slowMillis);
            Source source = simulation.source(Work.on(simulation.pool, downstream));
            source.open(40, 0, 30 * SECOND).open(300, 120 * SECOND, end * SECOND);
            simulation.events.at(30 * SECOND, () -> downstream.takes(20));
            simulation.runUntil((end + 1) * SECOND);
            return source.sentBetween((end - 5) * SECOND, end * SECOND)
                    .filter(request -> !request.succeededWithin(DEADLINE))
                    .count();
        });

        assertThat(refused).isZero();
    }

    @ParameterizedTest
    @CsvSource({"300, false", "450, false", "2000, false", "400, true"})
    void runTimesThatAreNoLongerTrueDoNotRefuseBurstAfterBurst(double slowMillis, boolean inAGroup) {
        long refused = Simulation.of(1, settings(8, 1000), simulation -> {
            Downstream downstream = simulation.downstream(slowMillis);
            Source source =
                    simulation.source(Work.on(inAGroup ? simulation.pool.group("a") : simulation.pool, downstream));
            source.open(40, 0, 10 * SECOND);
            simulation.events.at(10 * SECOND, () -> downstream.takes(5));
            IntStream.rangeClosed(1, 4).forEach(minute -> source.burst(100, minute * 60L * SECOND));
            simulation.runUntil(241 * SECOND);
            return source.sentBetween(180 * SECOND, 241 * SECOND)
                    .filter(request -> !request.succeededWithin(DEADLINE))
                    .count();
        });

        assertThat(refused).isZero();
    }

    @Test
    void anAdaptivePoolFindsTheKneeAlthoughOverloadMakesEveryRunLate() {
        double capacity = 16 / 0.15;

        double served = Simulation.of(1, settings(128, 1000).andThen(builder -> builder.adaptive(true)), simulation -> {
            Source source = simulation.source(
                    Work.on(simulation.pool, simulation.downstream(150).knee(16)));
            source.open(2 * capacity, 0, 40 * SECOND);
            simulation.runUntil(41 * SECOND);
            return inTimePerSecond(source, 20, 40);
        });

        assertThat(served / capacity).isGreaterThan(0.7);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aQuietGroupsBurstsAreJudgedByItsOwnRunTimesAndNotByAFloods(int seed) {
        var random = new Random(seed * 7919L + 1);
        int threads = 5 + random.nextInt(28);
        double floodMillis = 100 + random.nextInt(200);
        double quietMillis = 1 + random.nextInt(5);
        int burst = 10 + random.nextInt(30);

        long late = Simulation.of(seed, settings(threads, 1000), simulation -> {
            simulation
                    .source(Work.on(simulation.pool.group("flood"), simulation.downstream(floodMillis)))
                    .open(3 * threads * 1000 / floodMillis, 0, 12 * SECOND);
            Source quiet =
                    simulation.source(Work.on(simulation.pool.group("quiet"), simulation.downstream(quietMillis)));
            IntStream.rangeClosed(1, 10).forEach(second -> quiet.burst(burst, second * SECOND));
            simulation.runUntil(12 * SECOND);
            return quiet.sentBetween(4 * SECOND, 12 * SECOND)
                    .filter(request -> !request.succeededWithin(DEADLINE))
                    .count();
        });

        assertThat(late)
                .as("%d threads, a flood of %.0f ms, bursts of %d of %.0f ms", threads, floodMillis, burst, quietMillis)
                .isZero();
    }

    @Test
    void aQuickGroupGetsIntoASmallPoolWhoseLongRunsWouldMissTheDeadline() {
        double served = Simulation.of(1, settings(4, 1000), simulation -> {
            Source quiet = simulation.source(Work.on(simulation.pool.group("quiet"), simulation.downstream(2)));
            quiet.open(5, 0, 30 * SECOND);
            simulation
                    .source(Work.on(simulation.pool.group("flood"), simulation.downstream(450)))
                    .open(100, 2 * SECOND, 30 * SECOND);
            simulation.runUntil(31 * SECOND);
            return inTimePerSecond(quiet, 10, 30)
                    * 20
                    / quiet.sentBetween(10 * SECOND, 30 * SECOND).count();
        });

        assertThat(served).isGreaterThan(0.95);
    }

    @Test
    void aGroupThatWasQuickAndNowHangsIsRefusedAtOnce() {
        Source tenant = Simulation.of(1, settings(16, 1000), simulation -> {
            simulation
                    .source(Work.on(simulation.pool.group("other"), simulation.downstream(200)))
                    .open(100, 0, 10 * SECOND);
            Downstream downstream = simulation.downstream(2);
            Source source = simulation.source(Work.on(simulation.pool.group("tenant"), downstream));
            source.open(5, 0, 4 * SECOND).open(200, 5 * SECOND, 10 * SECOND);
            simulation.events.at(5 * SECOND, () -> downstream.takes(60_000));
            simulation.runUntil(11 * SECOND);
            return source;
        });

        assertThat(tenant.count(Result.REFUSED)).isGreaterThan(5 * tenant.count(Result.EXPIRED));
    }

    private static Consumer<PoolBuilder> settings(int threads, int queue) {
        return builder -> builder.maxSize(threads)
                .queueCapacity(queue)
                .deadline(Duration.ofNanos(DEADLINE))
                .inheritDeadline(true);
    }

    private static double inTimePerSecond(Source source, long from, long until) {
        long served = source.sentBetween(from * SECOND, until * SECOND)
                .filter(request -> request.succeededWithin(DEADLINE))
                .count();
        return (double) served / (until - from);
    }
}
