package dev.weir.internal.sizing;

import static dev.weir.internal.simulation.Events.MS;
import static dev.weir.internal.simulation.Events.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Diagnosis;
import dev.weir.internal.simulation.Downstream;
import dev.weir.internal.simulation.Draw;
import dev.weir.internal.simulation.Request.Result;
import dev.weir.internal.simulation.RunTimes;
import dev.weir.internal.simulation.Simulation;
import dev.weir.internal.simulation.Source;
import dev.weir.internal.simulation.Work;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Workloads that can mislead a controller. Each pool has a {@code max-size} of 200. */
class SizingFaultsTest {

    private static final int MAX_SIZE = 200;
    /** When an earlier overload ends. */
    private static final long CALM = 12 * SECOND;

    private static final Duration ONE_SECOND = Duration.ofSeconds(1);

    private static void simulate(@Nullable Duration queueTimeout, Consumer<Simulation> scenario) {
        Draw.seeds(1)
                .forEach(seed -> Simulation.of(
                        seed,
                        builder -> builder.maxSize(MAX_SIZE).adaptive(true).queueTimeout(queueTimeout),
                        simulation -> {
                            scenario.accept(simulation);
                            return null;
                        }));
    }

    private static void assertNearlyAsManyAsWhenFixed(ToLongFunction<Simulation> successes) {
        Draw.seeds(1).forEach(seed -> {
            long fixed = Simulation.of(seed, builder -> builder.maxSize(MAX_SIZE), successes::applyAsLong);
            long adaptive =
                    Simulation.of(seed, builder -> builder.maxSize(MAX_SIZE).adaptive(true), successes::applyAsLong);

            assertThat(fixed).isGreaterThan(100);
            assertThat(adaptive).as("seed %d", seed).isGreaterThan((long) (0.9 * fixed));
        });
    }

    /** Overloads a knee of 10 until this time, which leaves the limit low. */
    private static void overloadUntil(Simulation simulation, long time) {
        simulation
                .source(Work.on(simulation.pool, simulation.downstream(20).knee(10)))
                .closed(100, 0, time);
        simulation.runUntil(time - 2 * SECOND);
        double limit = simulation.meanLimitUntil(time);
        if (simulation.pool.settings().adaptive()) {
            assertThat(limit).isLessThan(30);
        }
    }

    private static long longestLatency(Source source) {
        assertThat(source.requests().filter(request -> !request.succeeded()).count())
                .isZero();
        return source.requests()
                .mapToLong(request -> request.ended - request.sent)
                .max()
                .orElseThrow();
    }

    @Test
    void recoversFromFailuresThatHaveNothingToDoWithLoad() {
        assertNearlyAsManyAsWhenFixed(simulation -> {
            Downstream downstream = simulation.downstream(20).knee(28);
            Source source =
                    simulation.source(Work.on(simulation.pool, downstream)).closed(100, 0, 16 * SECOND);
            simulation.events.at(6 * SECOND, () -> downstream.fails(0.5));
            simulation.events.at(9 * SECOND, () -> downstream.fails(0));
            simulation.runUntil(16 * SECOND);
            return source.succeededBetween(9 * SECOND, 16 * SECOND);
        });
    }

    @Test
    void threadsThatJoinThePoolsOwnFuturesDoNotCountAgainstTheLimit() {
        assertNearlyAsManyAsWhenFixed(simulation -> {
            Work child = Work.on(simulation.pool, simulation.downstream(20));
            Source source = simulation
                    .source(Work.on(simulation.pool, simulation.downstream(0)).joining(1, child, Work.Join.OWN_FUTURES))
                    .closed(30, 0, 10 * SECOND);
            simulation.runUntil(10 * SECOND);
            return source.count(Result.SUCCEEDED);
        });
    }

    @Test
    void findsTheKneeOfChildrenWhileTheirParentsWait() {
        simulate(null, simulation -> {
            Work child = Work.on(simulation.pool, simulation.downstream(20).knee(10));
            Source source = simulation
                    .source(Work.on(simulation.pool, simulation.downstream(0)).joining(1, child, Work.Join.OWN_FUTURES))
                    .closed(80, 0, 20 * SECOND);
            simulation.runUntil(10 * SECOND);

            assertThat(simulation.meanLimitUntil(20 * SECOND)).isLessThan(80 + 20);
            assertThat(source.succeededBetween(10 * SECOND, 20 * SECOND)).isGreaterThan(4500);
        });
    }

    @Test
    void keepsUpWhenTasksBecomeSlowAfterABacklog() {
        simulate(null, simulation -> {
            overloadUntil(simulation, CALM);
            Downstream downstream = simulation.downstream(20);
            Source source =
                    simulation.source(Work.on(simulation.pool, downstream)).open(50, CALM, 40 * SECOND);
            simulation.events.at(CALM + 3 * SECOND, () -> downstream.takes(2000));
            simulation.runUntil(45 * SECOND);

            assertThat(longestLatency(source)).isLessThan(4500 * MS); // The slowest tasks run for 3 s.
        });
    }

    @Test
    void refusesNoneOfTheBurstsBetweenALightLoad() {
        simulate(ONE_SECOND, simulation -> {
            Source source = simulation
                    .source(Work.on(simulation.pool, simulation.downstream(100)))
                    .open(10, 0, 30 * SECOND);
            for (long time = 0; time < 30 * SECOND; time += 4 * SECOND) {
                source.burst(150, time);
            }
            simulation.runUntil(31 * SECOND);

            assertThat(longestLatency(source)).isLessThan(250 * MS);
        });
    }

    @Test
    void aTrialRefusesNothingUnderAQueueTimeout() {
        simulate(Duration.ofMillis(500), simulation -> {
            Source source = simulation
                    .source(Work.on(simulation.pool, simulation.downstream(1000)))
                    .closed(100, 0, 30 * SECOND);

            assertThat(simulation.meanLimitUntil(32 * SECOND)).isLessThan(MAX_SIZE);
            assertThat(source.count(Result.REFUSED) + source.count(Result.EXPIRED))
                    .isZero();
        });
    }

    @Test
    void findsTheKneeUnderAQueueTimeoutFromAColdStart() {
        simulate(ONE_SECOND, simulation -> {
            Source source = simulation
                    .source(Work.on(simulation.pool, simulation.downstream(260).knee(10)))
                    .open(70, 0, 105 * SECOND);
            simulation.runUntil(60 * SECOND);

            assertThat(simulation.meanLimitUntil(105 * SECOND)).isBetween(10.0, 16.0);
            assertThat(source.succeededBetween(60 * SECOND, 105 * SECOND)).isGreaterThan((long) (0.9 * 45 * 10 / 0.26));
        });
    }

    @Test
    void parentsThatJoinOnTheJdksFuturesFinishWhileMostTasksFail() {
        assertNearlyAsManyAsWhenFixed(simulation -> {
            Work child = Work.on(simulation.pool, simulation.downstream(40).fails(0.55));
            Source source = simulation
                    .source(Work.on(simulation.pool, simulation.downstream(5)).joining(1, child, Work.Join.JDK_FUTURES))
                    .open(400, 0, 15 * SECOND);
            simulation.runUntil(15 * SECOND);
            return source.count(Result.SUCCEEDED);
        });
    }

    @ParameterizedTest
    @EnumSource
    void theFirstParentsOfANewPoolDoNotPileUpAheadOfTheirChildren(Work.Join join) {
        assertNearlyAsManyAsWhenFixed(simulation -> {
            Work plain = Work.on(simulation.pool, simulation.downstream(1));
            Source parents = simulation.source(plain.joining(1, plain, join)).open(20_000, 0, 100 * MS);
            simulation.runUntil(200 * MS);
            return parents.count(Result.SUCCEEDED);
        });
    }

    @Test
    void isNotCutWhileParentsJoinOnTheJdksFutures() {
        simulate(null, simulation -> {
            Work child = Work.on(simulation.pool, simulation.downstream(20).knee(10));
            simulation
                    .source(Work.on(simulation.pool, simulation.downstream(1)).joining(1, child, Work.Join.JDK_FUTURES))
                    .closed(80, 0, 10 * SECOND);

            assertThat(simulation.meanLimitUntil(10 * SECOND)).isEqualTo(MAX_SIZE);
        });
    }

    @Test
    void aLowLimitRisesUntilParentsThatJoinOnTheJdksFuturesFinish() {
        simulate(null, simulation -> {
            overloadUntil(simulation, CALM);
            Work plain = Work.on(simulation.pool, simulation.downstream(20));
            Source parents = simulation
                    .source(plain.joining(1, plain, Work.Join.JDK_FUTURES))
                    .burst(150, CALM);
            simulation.runUntil(CALM + 10 * SECOND);

            assertThat(parents.count(Result.SUCCEEDED)).isEqualTo(150);
        });
    }

    @ParameterizedTest
    @EnumSource
    void parentsThatArriveAfterAKneeWasFoundDoNotPileUpAheadOfTheirChildren(Work.Join join) {
        assertNearlyAsManyAsWhenFixed(simulation -> {
            overloadUntil(simulation, CALM);
            Work child = Work.on(simulation.pool, simulation.downstream(50));
            Source parents = simulation
                    .source(Work.on(simulation.pool, simulation.downstream(1)).joining(3, child, join))
                    .open(300, CALM, CALM + 5 * SECOND);
            simulation.runUntil(CALM + 5 * SECOND);
            return parents.count(Result.SUCCEEDED);
        });
    }

    @Test
    void aBurstJustAfterAKneeWasFoundIsNeitherRefusedNorDelayed() {
        simulate(ONE_SECOND, simulation -> {
            overloadUntil(simulation, CALM);
            Source burst = simulation
                    .source(Work.on(simulation.pool, simulation.downstream(300)))
                    .burst(150, CALM + 500 * MS);
            simulation.runUntil(CALM + 5 * SECOND);

            assertThat(longestLatency(burst)).isLessThan(500 * MS);
        });
    }

    @Test
    void slowTasksThatFollowAKneeAreNotRefused() {
        simulate(ONE_SECOND, simulation -> {
            overloadUntil(simulation, CALM);
            Source slow = simulation
                    .source(Work.on(simulation.pool, simulation.downstream(2000)))
                    .open(50, CALM, CALM + 10 * SECOND);
            simulation.runUntil(CALM + 15 * SECOND);

            assertThat(longestLatency(slow)).isLessThan(4 * SECOND); // The slowest tasks run for 3 s.
        });
    }

    @ParameterizedTest
    @CsvSource({"10, 2000, 20", "2, 500, 5"})
    void aLowLimitRisesAndIsNotHalvedWhenTheTasksOfABacklogBecomeSlow(int knee, int millis, int seconds) {
        simulate(null, simulation -> {
            Downstream downstream = simulation.downstream(2 * knee).knee(knee);
            simulation.source(Work.on(simulation.pool, downstream)).closed(300, 0, 60 * SECOND);
            simulation.runUntil(CALM);
            downstream.takes(millis).knee(Phase.NO_KNEE);

            for (long time = CALM + SECOND; time <= CALM + seconds * SECOND; time += SECOND) {
                simulation.runUntil(time);
                assertThat(simulation.limit()).isGreaterThanOrEqualTo(3 * knee / 4);
            }
            assertThat(simulation.limit()).isGreaterThan(MAX_SIZE / 3);
        });
    }

    /** Whichever trial is running then, it must not take the fall for its own doing. */
    @Test
    void aLowLimitRisesWheneverTheTasksOfABacklogBecomeSlow() {
        LongStream.range(0, 12)
                .map(step -> 20 * SECOND + step * 250 * MS)
                .forEach(change -> simulate(null, simulation -> {
                    Downstream downstream = simulation.downstream(66).knee(2);
                    simulation.source(Work.on(simulation.pool, downstream)).closed(30, 0, 60 * SECOND);
                    simulation.runUntil(change);
                    assertThat(simulation.limit()).isLessThan(10);
                    downstream.takes(800).knee(Phase.NO_KNEE);
                    simulation.runUntil(change + 6 * SECOND);

                    assertThat(simulation.limit())
                            .as("after a change at %d ms", change / MS)
                            .isGreaterThan(20);
                }));
    }

    @Test
    void aTrialRefusesNothingWhenTheQueueIsShort() {
        Simulation.of(0, builder -> builder.maxSize(MAX_SIZE).queueCapacity(0).adaptive(true), simulation -> {
            Source source = simulation.source(
                    Work.on(simulation.pool, simulation.downstream(0).takes(900, RunTimes.CONSTANT)));
            for (long time = 0; time < 10 * SECOND; time += 5 * MS) {
                source.burst(1, time);
            }
            simulation.runUntil(10 * SECOND);

            assertThat(source.count(Result.REFUSED)).isZero();
            return null;
        });
    }

    @Test
    void aQuickGroupDoesNotHideThatASlowOneNeedsItsThreads() {
        assertNearlyAsManyAsWhenFixed(simulation -> {
            simulation
                    .source(Work.on(simulation.pool.group("quick"), simulation.downstream(2)))
                    .open(1000, 0, 20 * SECOND);
            Source slow = simulation
                    .source(Work.on(simulation.pool.group("slow"), simulation.downstream(1000)))
                    .closed(300, 0, 20 * SECOND);
            simulation.runUntil(20 * SECOND);
            return slow.count(Result.SUCCEEDED);
        });
    }

    @Test
    void tasksThatNeverEndDoNotKeepTheLimitDown() {
        assertNearlyAsManyAsWhenFixed(simulation -> {
            overloadUntil(simulation, CALM);
            simulation
                    .source(Work.on(simulation.pool, simulation.downstream(Downstream.HANG)))
                    .burst(30, CALM);
            Source source = simulation
                    .source(Work.on(simulation.pool, simulation.downstream(20)))
                    .closed(10, CALM, 30 * SECOND);
            simulation.runUntil(30 * SECOND);
            return source.succeededBetween(20 * SECOND, 30 * SECOND);
        });
    }

    @Test
    void theLimitIsMaxSizeAgainOnceNoTaskWaits() {
        simulate(null, simulation -> {
            overloadUntil(simulation, CALM);
            simulation.runUntil(CALM + 2 * SECOND);

            assertThat(simulation.limit()).isEqualTo(MAX_SIZE);
            assertThat(simulation.pool.diagnose().decisions().get(0).reason())
                    .isEqualTo("No task has waited for a second.");
        });
    }

    @Test
    void trialsDoNotPushTheChangesThatMatterOutOfTheDecisions() {
        simulate(null, simulation -> {
            overloadUntil(simulation, 60 * SECOND);

            assertThat(simulation.pool.diagnose().decisions())
                    .extracting(Diagnosis.Decision::from)
                    .endsWith(MAX_SIZE);
        });
    }
}
