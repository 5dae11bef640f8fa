package dev.weir.internal.sizing;

import static dev.weir.internal.simulation.Events.MS;
import static dev.weir.internal.simulation.Events.SECOND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.weir.PoolBuilder;
import dev.weir.internal.simulation.Downstream;
import dev.weir.internal.simulation.Downstream.Excess;
import dev.weir.internal.simulation.Draw;
import dev.weir.internal.simulation.Request;
import dev.weir.internal.simulation.Request.Result;
import dev.weir.internal.simulation.RunTimes;
import dev.weir.internal.simulation.Simulation;
import dev.weir.internal.simulation.Source;
import dev.weir.internal.simulation.Work;
import dev.weir.internal.sizing.Phase.Arrivals;
import dev.weir.internal.sizing.Phase.Shape;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.DoublePredicate;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Adaptive pools on workloads drawn from a seed. It prints the figures that the manual gives. */
@Tag("slow")
class DrawnSizingTest {

    /** One workload's result, with what to tell of it if it misses. */
    private record Figure(double value, String workload) {}

    private static List<Figure> measure(String what, int workloads, LongFunction<Figure> workload) {
        List<Figure> figures = Draw.seeds(workloads)
                .mapToObj(seed -> {
                    Figure figure = workload.apply(seed);
                    return figure == null ? null : new Figure(figure.value, "seed " + seed + ": " + figure.workload);
                })
                .filter(Objects::nonNull)
                .sorted(Comparator.comparingDouble(Figure::value))
                .toList();
        print(what, figures);
        return figures;
    }

    private static void print(String what, List<Figure> figures) {
        int size = figures.size();
        System.out.printf(
                "%s, in %d workloads: least %.3f, 3rd percentile %.3f, median %.3f, 97th %.3f, most %.3f%n",
                what,
                size,
                figures.get(0).value,
                figures.get(3 * size / 100).value,
                figures.get(size / 2).value,
                figures.get(97 * size / 100).value,
                figures.get(size - 1).value);
    }

    private static void assertHolds(double shareOfWorkloads, List<Figure> figures, DoublePredicate target) {
        List<Figure> misses =
                figures.stream().filter(figure -> !target.test(figure.value)).toList();
        System.out.println("  missed in " + misses.size());
        misses.forEach(miss -> System.out.println("    " + miss));
        assertThat(misses).hasSizeLessThanOrEqualTo((int) Math.round((1 - shareOfWorkloads) * figures.size()));
    }

    private static List<Phase> phases(Draw draw, int maxSize, int count) {
        return Stream.generate(() -> Phase.draw(draw, maxSize)).limit(count).toList();
    }

    private static List<Source> plan(Simulation simulation, Downstream downstream, List<Phase> phases) {
        List<Source> sources = new ArrayList<>();
        for (Phase phase : phases) {
            sources.add(phase.begin(simulation, downstream, sources.size() * Phase.LENGTH));
        }
        return sources;
    }

    @Test
    void finishesNearlyAsMuchAsAFixedPoolWhateverTheWorkload() {
        List<Figure> shares = measure("Successes over the fixed pool's", 12, seed -> {
            var draw = new Draw(seed);
            int maxSize = draw.count(8, 400);
            int queue = draw.count(10, 2000);
            List<Phase> phases = phases(draw, maxSize, 4);
            List<Long> successes = Stream.of(true, false)
                    .map(adaptive -> Simulation.of(
                            seed,
                            builder -> builder.maxSize(maxSize)
                                    .queueCapacity(queue)
                                    .adaptive(adaptive),
                            simulation -> {
                                List<Source> sources = plan(simulation, simulation.downstream(1), phases);
                                simulation.runUntil(phases.size() * Phase.LENGTH);
                                return sources.stream()
                                        .mapToLong(source -> source.count(Result.SUCCEEDED))
                                        .sum();
                            }))
                    .toList();
            return new Figure(
                    (successes.get(0) + 1.0) / (successes.get(1) + 1),
                    "%s on %d threads, queue %d, %s".formatted(successes, maxSize, queue, phases));
        });

        // Joins on the JDK's futures can deadlock either pool, and chance decides when.
        assertHolds(0.95, shares, share -> share >= 0.85);
        assertHolds(0.99, shares, share -> share >= 0.6);
        assertThat(shares.get(shares.size() / 2).value).isGreaterThanOrEqualTo(0.97);
    }

    /** A refusal that the fixed pool did not make counts as an endless latency. */
    @Test
    void aLoadThatCanBeServedIsNeitherRefusedNorDelayed() {
        List<Figure> latencies = measure("p99 over 1.5 times the fixed pool's plus 50 ms", 30, seed -> {
            var draw = new Draw(seed);
            int maxSize = draw.count(8, 400);
            int queue = draw.count(10, 2000);
            Phase load = servable(draw, maxSize);
            List<Source> sources = Stream.of(true, false)
                    .map(adaptive -> Simulation.of(
                            seed,
                            builder -> builder.maxSize(maxSize)
                                    .queueCapacity(queue)
                                    .adaptive(adaptive),
                            simulation -> {
                                Source source = load.begin(simulation, simulation.downstream(1), 0);
                                load.send(source, Phase.LENGTH, 3 * Phase.LENGTH);
                                simulation.runUntil(6 * Phase.LENGTH);
                                return source;
                            }))
                    .toList();
            if (turnedAway(sources.get(1)) > 0) {
                return null;
            }
            return new Figure(
                    turnedAway(sources.get(0)) > 0
                            ? Double.POSITIVE_INFINITY
                            : p99(sources.get(0)) / (1.5 * p99(sources.get(1)) + 50 * MS),
                    "%d threads, queue %d, %s".formatted(maxSize, queue, load));
        });

        assertHolds(0.99, latencies, ratio -> ratio <= 1);
    }

    private static Phase servable(Draw draw, int maxSize) {
        Phase any = Phase.draw(draw, maxSize);
        int knee = draw.chance(0.5) ? Phase.NO_KNEE : draw.count(4, maxSize);
        int threadsForOne = any.shape() == Shape.PLAIN ? 1 : 3;
        return new Phase(
                any.arrivals(),
                draw.count(1, Math.max(1, (int) (0.8 * Math.min(knee, maxSize) / threadsForOne))),
                any.millis(),
                any.runTimes() == RunTimes.HUNDREDTH_SLOW
                        ? RunTimes.TENTH_SLOW
                        : any.runTimes(), // Its p99 is a matter of chance.
                knee,
                Excess.QUEUES,
                Math.min(0.6, any.failureShare()),
                any.shape(),
                any.timeoutMillis());
    }

    private static long turnedAway(Source source) {
        return source.count(Result.REFUSED) + source.count(Result.EXPIRED);
    }

    private static double p99(Source source) {
        long[] sorted = source.requests()
                .filter(Request::succeeded)
                .mapToLong(request -> request.ended - request.sent)
                .sorted()
                .toArray();
        return sorted.length == 0 ? 0 : (double) sorted[99 * sorted.length / 100];
    }

    /** The run time is that of a task on a fixed pool of {@code max-size}, where an adaptive pool may have to begin. */
    @Test
    void findsASteadyKneeAfterAnyHistory() {
        List<Figure> limits = new ArrayList<>();
        List<Figure> shares = measure("Throughput over the best", 20, seed -> {
            var draw = new Draw(seed);
            int knee = draw.count(2, 40);
            int maxSize = knee * draw.count(2, 20);
            double millis = draw.between(Math.max(2, knee), 300);
            RunTimes runTimes = draw.oneOf(List.of(RunTimes.CONSTANT, RunTimes.UNIFORM, RunTimes.EXPONENTIAL));
            Excess excess = draw.oneOf(List.of(Excess.QUEUES, Excess.QUEUES, Excess.SHARES, Excess.SLOWS));
            boolean open = draw.chance(0.4);
            int clients = draw.count(2 * knee, 2 * maxSize);
            double perSecond = draw.between(1.5, 3) * knee * 1000 / millis;
            Duration timeout = draw.chance(0.3) ? Duration.ofMillis((long) (millis * draw.between(4, 40))) : null;
            List<Phase> history = phases(draw, maxSize, draw.count(1, 3) - 1);
            long from = history.size() * Phase.LENGTH;
            long settled = from + Math.max(20 * SECOND, (long) (20 * millis * MS * maxSize / knee));
            long end = settled + Math.max(12 * SECOND, (long) (100 * millis * MS));
            return Simulation.of(seed, builder -> builder.maxSize(maxSize).adaptive(true), simulation -> {
                Downstream earlier = simulation.downstream(1);
                List<Source> before = plan(simulation, earlier, history);
                simulation.runUntil(from);
                earlier.takes(1).knee(Phase.NO_KNEE);
                simulation.pool.reconfigure(settings -> settings.queueTimeout(timeout));
                Source source = simulation.source(Work.on(
                        simulation.pool,
                        simulation.downstream(millis).takes(millis, runTimes).knee(knee, excess)));
                if (open) {
                    source.open(perSecond, from, end);
                } else {
                    source.closed(clients, from, end);
                }
                simulation.runUntil(settled);
                if (before.stream().anyMatch(each -> each.count(Result.UNFINISHED) > 0)) {
                    return null; // They would hold the threads of any pool.
                }
                double limit = simulation.meanLimitUntil(end);
                String workload = "knee %d of %d, %.0f ms %s, %s, %s, timeout %s, limit %.1f"
                        .formatted(
                                knee,
                                maxSize,
                                millis,
                                runTimes,
                                excess,
                                open ? Arrivals.OPEN : clients + " clients",
                                timeout,
                                limit);
                limits.add(new Figure(limit / Math.max(1.5 * knee, knee + 2), "seed " + seed + ": " + workload));
                return new Figure(
                        source.succeededBetween(settled, end) * millis * MS / knee / (end - settled), workload);
            });
        });
        limits.sort(Comparator.comparingDouble(Figure::value));
        print("Limit over its target", limits);

        // Most misses have few tasks a second, with run times that vary widely. The limit then errs on the high side.
        assertAll(
                () -> assertHolds(0.8, shares, share -> share >= 0.9),
                () -> assertHolds(0.7, limits, ratio -> ratio <= 1));
    }

    @Test
    void followsAKneeThatMovesTenfoldWhereExcessThreadsSlowTheDownstream() {
        List<Figure> shares = measure("Throughput over the possible", 4, seed -> {
            var draw = new Draw(seed);
            int low = draw.count(3, 8);
            int maxSize = low * draw.count(20, 60);
            double millis = draw.between(10, 50);
            RunTimes runTimes = draw.oneOf(List.of(RunTimes.CONSTANT, RunTimes.UNIFORM, RunTimes.EXPONENTIAL));
            Excess excess = Excess.SLOWS;
            int first = draw.count(1, 2);
            Consumer<PoolBuilder> settings = builder -> builder.maxSize(maxSize).adaptive(true);
            return Simulation.of(seed, settings, simulation -> {
                Downstream downstream = simulation.downstream(millis).takes(millis, runTimes);
                Source source =
                        simulation.source(Work.on(simulation.pool, downstream)).closed(2 * maxSize, 0, 80 * SECOND);
                for (int phase = 0; phase < 4; phase++) {
                    downstream.knee((first + phase) % 2 == 1 ? low : 10 * low, excess);
                    simulation.runUntil((phase + 1) * (20 * SECOND));
                }
                return new Figure(
                        source.count(Result.SUCCEEDED) / (80 * 5.5 * low * 1000 / millis),
                        "knee %d of %d, %.0f ms %s, %s, first %d"
                                .formatted(low, maxSize, millis, runTimes, excess, first));
            });
        });

        assertHolds(0.6, shares, share -> share >= 0.85);
    }
}
