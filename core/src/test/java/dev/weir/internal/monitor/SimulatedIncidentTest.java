package dev.weir.internal.monitor;

import static dev.weir.internal.simulation.Downstream.HANG;
import static dev.weir.internal.simulation.Events.MS;
import static dev.weir.internal.simulation.Events.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Finding.Kind;
import dev.weir.PoolBuilder;
import dev.weir.PoolType;
import dev.weir.internal.simulation.Downstream;
import dev.weir.internal.simulation.Periodic;
import dev.weir.internal.simulation.Request.Result;
import dev.weir.internal.simulation.Simulation;
import dev.weir.internal.simulation.Source;
import dev.weir.internal.simulation.Work;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

/** Single incidents, on simulated time. */
class SimulatedIncidentTest {

    private static Source source(Simulation simulation, String name, double millis) {
        return simulation.source(
                Work.on(simulation.pool.named(name), simulation.downstream(0).takes(any -> millis)));
    }

    @Test
    void aFirstRunHasThirtySecondsAndAKnownOneFive() {
        Function<Integer, Long> stalledAfter =
                earlierRuns -> FindingRecorder.of(0, builder -> builder.maxSize(2), 60 * SECOND, simulation -> {
                                    source(simulation, "partition", 10).burst(earlierRuns, 0);
                                    source(simulation, "partition", HANG).burst(4, SECOND);
                                })
                                .only(Kind.STALLED)
                                .raisedAt
                        - SECOND;

        assertThat(stalledAfter.apply(0)).isBetween(30 * SECOND, 31 * SECOND);
        assertThat(stalledAfter.apply(20)).isBetween(5 * SECOND, 6 * SECOND);
    }

    @Test
    void longTasksAreOverdueOnlyAtThreeTimesTheirUsual() {
        FindingRecorder recorder = FindingRecorder.of(0, builder -> builder.maxSize(20), 400 * SECOND, simulation -> {
            source(simulation, "export", 60_000).burst(20, 0);
            source(simulation, "export", HANG).burst(21, 100 * SECOND);
        });

        assertThat(recorder.only(Kind.STALLED).raisedAt).isBetween(270 * SECOND, 300 * SECOND);
    }

    @Test
    void tasksThatAllBecomeSlowAreOneStall() {
        FindingRecorder recorder = FindingRecorder.of(0, builder -> builder.maxSize(4), 300 * SECOND, simulation -> {
            source(simulation, "query", 1).closed(1, 0, 10 * SECOND);
            source(simulation, "query", 20_000).closed(8, 11 * SECOND, 300 * SECOND);
        });

        recorder.only(Kind.STALLED);
        recorder.only(Kind.STUCK);
    }

    @Test
    void mostThreadsStuckAreNamedOnceTheRestCannotKeepUp() {
        FindingRecorder recorder = FindingRecorder.of(0, builder -> builder.maxSize(8), 60 * SECOND, simulation -> {
            source(simulation, "stock", 10).burst(20, 0);
            source(simulation, "stock", HANG).burst(7, SECOND);
            source(simulation, "page", 100).open(2, 0, 30 * SECOND).open(20, 30 * SECOND, 60 * SECOND);
        });

        FindingRecorder.Episode stuck = recorder.only(Kind.STUCK);
        assertThat(stuck.raisedAt).isBetween(30 * SECOND, 35 * SECOND);
        assertThat(stuck.first.evidence()).startsWith("7 of 8 workers").contains("7 of them in 'stock'");
    }

    @Test
    void tasksThatExpireNowAndThenAreOneFindingWhoseCountGoesOn() {
        Consumer<PoolBuilder> settings = builder -> builder.maxSize(2).queueTimeout(Duration.ofMillis(500));
        Source[] source = {null};
        FindingRecorder recorder = FindingRecorder.of(0, settings, 200 * SECOND, simulation -> {
            Downstream downstream = simulation.downstream(0).takes(random -> random.nextInt(10) == 0 ? 2000 : 10);
            source[0] = simulation.source(Work.on(simulation.pool, downstream)).open(12, 0, 180 * SECOND);
        });

        long lost = source[0].count(Result.EXPIRED) + source[0].count(Result.REFUSED);
        assertThat(source[0].count(Result.EXPIRED)).isGreaterThan(100);
        assertThat(recorder.only(Kind.SATURATED).last.evidence()).contains(": " + lost + " so far");
    }

    @Test
    void aCauseThatReturnsEveryMinuteEndsUpAsOneFinding() {
        FindingRecorder recorder =
                FindingRecorder.of(0, builder -> builder.maxSize(2).queueCapacity(2), 1500 * SECOND, simulation -> {
                    Source source = source(simulation, "mail", 10);
                    IntStream.range(0, 20).forEach(minute -> source.burst(10, minute * SECOND * 60));
                });

        assertThat(recorder.of(Kind.SATURATED)).hasSize(3).allMatch(episode -> episode.clearedAt < 1300 * SECOND);
    }

    @Test
    void aJobThatKeepsStartingLateIsNamedWithTheOneInItsWay() {
        FindingRecorder recorder = FindingRecorder.of(
                0, builder -> builder.type(PoolType.SCHEDULED).maxSize(1), 600 * SECOND, simulation -> {
                    Periodic.every(200 * MS, 0, Work.on(simulation.pool.named("poll"), simulation.downstream(5)));
                    Periodic.every(
                            60 * SECOND,
                            0,
                            Work.on(
                                    simulation.pool.named("report"),
                                    simulation.downstream(0).takes(any -> 4000)));
                });

        assertThat(recorder.episodes).hasSize(1);
        assertThat(recorder.only(Kind.BACKLOG).first.evidence())
                .contains("'poll' keeps starting late", "behind 'report'");
    }

    @Test
    void aNewCauseBeginsANewPeriodAndTheFindingStays() {
        Simulation.of(0, builder -> builder.maxSize(10).queueCapacity(5), simulation -> {
            var recorder = new FindingRecorder(simulation);
            source(simulation, "price", 100).open(300, 0, 20 * SECOND);
            source(simulation, "stock", 100).open(300, 20 * SECOND, 40 * SECOND);
            simulation.runUntil(39 * SECOND);

            FindingRecorder.Episode saturated = recorder.only(Kind.SATURATED);
            assertThat(saturated.last.evidence()).endsWith("Task 'stock' holds 10 of 10 threads.");
            assertThat(saturated.last.since()).isNotEqualTo(saturated.first.since());
            assertThat(simulation.pool.diagnose().saturations())
                    .extracting(period -> period.running().get(0).name() + (period.end() == null ? ", until now" : ""))
                    .containsExactly("stock, until now", "price");
            return recorder;
        });
    }

    @Test
    void aHolderIsMeasuredAgainstTheWholePool() {
        FindingRecorder recorder = FindingRecorder.of(
                0,
                builder -> builder.maxSize(10).queueCapacity(5).taskMaxActive("export", 5),
                5 * SECOND,
                simulation -> source(simulation, "export", 1000).open(50, 0, 5 * SECOND));

        assertThat(recorder.only(Kind.SATURATED).last.evidence()).endsWith("Task 'export' holds 5 of 10 threads.");
    }

    @Test
    void aTenantIsNamedOnlyIfItsKeyIsReported() {
        Function<List<String>, String> evidence = keys -> FindingRecorder.of(
                        0,
                        builder -> builder.maxSize(8).queueCapacity(20).fairBy("mdc:tenant"),
                        5 * SECOND,
                        simulation -> {
                            simulation.pool.reportMdcKeys(keys);
                            MDC.put("tenant", "acme");
                            source(simulation, "order", 500).open(100, 0, 5 * SECOND);
                        })
                .only(Kind.SATURATED)
                .last
                .evidence();

        assertThat(evidence.apply(List.of("tenant"))).contains("are of tenant 'acme'.");
        assertThat(evidence.apply(List.of("order")))
                .contains("are of one group.")
                .doesNotContain("acme");
    }

    @Test
    void theOldestAgeCountsAWaitForAKey() {
        Duration age = Simulation.of(0, builder -> builder.maxSize(4), simulation -> {
            simulation
                    .source(Work.on(simulation.pool.serial("key"), simulation.downstream(HANG)))
                    .burst(3, SECOND);
            simulation.runUntil(8 * SECOND);
            return simulation.pool.snapshot().queue().oldestAge();
        });

        assertThat(age).hasSeconds(7);
    }

    @Test
    void anIdleHourAfterABurstDoesNotDelayAStall() {
        FindingRecorder recorder = FindingRecorder.of(0, builder -> builder.maxSize(2), 3630 * SECOND, simulation -> {
            source(simulation, "query", 10).burst(20, 0);
            source(simulation, "other", 700).burst(3, SECOND);
            source(simulation, "query", HANG).burst(4, 3600 * SECOND);
        });

        assertThat(recorder.only(Kind.STALLED).raisedAt).isLessThan(3610 * SECOND);
    }

    @Test
    void aLongHangThatRecoveredDoesNotHideTheNext() {
        FindingRecorder recorder = FindingRecorder.of(0, builder -> builder.maxSize(2), 1000 * SECOND, simulation -> {
            source(simulation, "query", 10).burst(50, 0);
            source(simulation, "query", 600_000).burst(2, SECOND);
            source(simulation, "query", HANG).burst(4, 900 * SECOND);
        });

        assertThat(recorder.only(Kind.STALLED).raisedAt).isLessThan(935 * SECOND);
    }
}
