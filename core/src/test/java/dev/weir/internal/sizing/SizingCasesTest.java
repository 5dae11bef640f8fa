package dev.weir.internal.sizing;

import static dev.weir.internal.simulation.Events.MS;
import static dev.weir.internal.simulation.Events.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.PoolBuilder;
import dev.weir.internal.simulation.Downstream;
import dev.weir.internal.simulation.Downstream.Excess;
import dev.weir.internal.simulation.Draw;
import dev.weir.internal.simulation.RunTimes;
import dev.weir.internal.simulation.SimulatedPool;
import dev.weir.internal.simulation.Simulation;
import dev.weir.internal.simulation.Source;
import dev.weir.internal.simulation.Work;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The cases of the manual's table, on simulated time. There is always a backlog. */
class SizingCasesTest {

    /**
     * @param best the size of the fixed pool to compare with
     * @param least the share of its throughput that is wanted, from second {@code from} to second {@code until}
     */
    record Case(
            String name,
            int best,
            int maxSize,
            int from,
            int until,
            double least,
            Function<Simulation, Downstream> downstream) {

        static Case steady(String name, int best, double least, Function<Simulation, Downstream> downstream) {
            return new Case(name, best, 20 * best, 10, 22, least, downstream);
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private record Result(double successes, double meanLimit) {}

    static Stream<Case> cases() {
        return Stream.of(
                Case.steady("processors", 2, 0.87, it -> it.downstream(4).knee(2, Excess.SHARES)),
                Case.steady(
                        "a lock",
                        5,
                        0.91,
                        it -> it.downstream(6).then(it.downstream(2).knee(1))),
                Case.steady("connections", 10, 0.92, it -> it.downstream(10).knee(10)),
                Case.steady("slows down", 16, 0.94, it -> it.downstream(25).knee(16, Excess.SLOWS)),
                Case.steady("refuses", 16, 0.9, it -> it.downstream(25).knee(16, Excess.REFUSES)),
                Case.steady("a rate limit", 15, 0.95, it -> it.downstream(30).rateLimit(400)),
                Case.steady(
                        "two resources",
                        20,
                        0.91,
                        it -> it.downstream(24).knee(20).then(it.downstream(6).knee(3))),
                Case.steady(
                        "a heavy tail",
                        20,
                        0.85,
                        it -> it.downstream(0).takes(21, RunTimes.PARETO).knee(20)),
                Case.steady(
                        "1 ms and 1 s",
                        20,
                        0.83,
                        it -> it.downstream(0).takes(101, RunTimes.TENTH_SLOW).knee(20)),
                new Case("after a hang", 20, 400, 45, 53, 0.92, it -> outage(it, down -> down.knee(0))),
                new Case("after failures", 20, 400, 45, 53, 0.92, it -> outage(it, down -> down.fails(1))),
                new Case("a moving knee", 50, 500, 0, 80, 0.88, it -> moving(it, Excess.QUEUES)),
                new Case("a moving knee that slows", 50, 500, 0, 80, 0.91, it -> moving(it, Excess.SLOWS)));
    }

    private static Downstream outage(Simulation simulation, Consumer<Downstream> begin) {
        Downstream downstream = simulation.downstream(20).knee(20);
        simulation.events.at(5 * SECOND, () -> begin.accept(downstream));
        simulation.events.at(35 * SECOND, () -> downstream.knee(20).fails(0));
        return downstream;
    }

    private static Downstream moving(Simulation simulation, Excess excess) {
        Downstream downstream = simulation.downstream(20).knee(5, excess);
        for (int phase = 1; phase < 4; phase++) {
            int knee = phase % 2 == 0 ? 5 : 50;
            simulation.events.at(phase * (20 * SECOND), () -> downstream.knee(knee, excess));
        }
        return downstream;
    }

    private static Result run(Case test, long seed, boolean adaptive) {
        int size = adaptive ? test.maxSize : test.best;
        return Simulation.of(seed, builder -> builder.maxSize(size).adaptive(adaptive), simulation -> {
            Source source = simulation
                    .source(Work.on(simulation.pool, test.downstream.apply(simulation)))
                    .closed(size + 100, 0, test.until * SECOND);
            simulation.runUntil(test.from * SECOND);
            double limit = simulation.meanLimitUntil(test.until * SECOND);
            return new Result(source.succeededBetween(test.from * SECOND, test.until * SECOND), limit);
        });
    }

    @ParameterizedTest
    @MethodSource("cases")
    void getsNearlyTheThroughputOfTheBestFixedSize(Case test) {
        List<Result> results =
                Draw.seeds(1).mapToObj(seed -> run(test, seed, true)).toList();
        double share = results.stream().mapToDouble(Result::successes).sum()
                / Draw.seeds(1)
                        .mapToDouble(seed -> run(test, seed, false).successes)
                        .sum();
        double limit = results.stream().mapToDouble(Result::meanLimit).average().orElseThrow();
        System.out.printf("%s: %.0f%% with %.1f threads%n", test, 100 * share, limit);

        assertThat(share).isGreaterThanOrEqualTo(test.least);
    }

    @Test
    void comesBackToTheKneeAfterAHang() {
        Case hang = new Case("a hang", 20, 400, 40, 45, 0, it -> outage(it, down -> down.knee(0)));

        assertThat(run(hang, 0, true).meanLimit).isLessThan(1.5 * 20);
    }

    @Test
    void tenPoolsOnOneDownstreamShareIt() {
        Consumer<PoolBuilder> settings = builder -> builder.maxSize(200).adaptive(true);
        DoubleStream leastShares = Draw.seeds(1)
                .mapToDouble(seed -> Simulation.of(seed, settings, simulation -> {
                    Downstream downstream = simulation.downstream(20).knee(20);
                    List<Source> sources = IntStream.range(0, 10)
                            .mapToObj(i -> {
                                SimulatedPool pool = simulation.addPool(settings);
                                return simulation
                                        .source(pool, Work.on(pool.executor, downstream))
                                        .closed(300, i * (300 * MS), 42 * SECOND);
                            })
                            .toList();
                    simulation.runUntil(42 * SECOND);
                    LongSummaryStatistics successes = sources.stream()
                            .mapToLong(source -> source.succeededBetween(18 * SECOND, 42 * SECOND))
                            .summaryStatistics();
                    System.out.printf("ten pools: least share %.2f%n", successes.getMin() / successes.getAverage());

                    assertThat(successes.getSum()).isGreaterThan((long) (0.94 * 24 * 1000));
                    return successes.getMin() / successes.getAverage();
                }));

        assertThat(leastShares.average().orElseThrow()).isGreaterThan(0.6);
    }
}
