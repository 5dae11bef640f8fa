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
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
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
                .collect(Collectors.toList());
        print(what, figures);
        return figures;
    }

    /** Also sorts them. */
    private static void print(String what, List<Figure> figures) {
        figures.sort(Comparator.comparingDouble(Figure::value));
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
            if (successes.get(1) < 100) {
                return null; // The fixed pool hangs or deadlocks too, and chance decides how soon.
            }
            return new Figure(
                    (double) successes.get(0) / successes.get(1),
                    "%s on %d threads, queue %d, %s".formatted(successes, maxSize, queue, phases));
        });

        // A deadlock or a very long task can hold up either pool, and chance decides which.
        assertAll(
                () -> assertHolds(0.97, shares, share -> share >= 0.85),
                () -> assertHolds(1, shares, share -> share >= 0.6),
                () -> assertThat(shares.get(shares.size() / 2).value).isGreaterThanOrEqualTo(0.97));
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

        assertHolds(1, latencies, ratio -> ratio <= 1);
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

    /** Each trial has to wait for its tasks, and to count enough of them. So the targets cannot hold for every workload. */
    @Test
    void findsASteadyKneeAfterAnyHistory() {
        List<Figure> limits = new ArrayList<>();
        Set<String> measurable = new HashSet<>();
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
            long settled = from + Math.max(20 * SECOND, (long) (20 * millis * MS));
            long end = settled + Math.max(12 * SECOND, (long) (100 * millis * MS));
            return Simulation.of(seed, builder -> builder.maxSize(maxSize).adaptive(true), simulation -> {
                Downstream earlier = simulation.downstream(1);
                List<Source> before = plan(simulation, earlier, history);
                simulation.runUntil(from);
                earlier.takes(1).knee(Phase.NO_KNEE);
                simulation.pool.reconfigure(settings -> settings.queueTimeout(timeout));
                Downstream downstream =
                        simulation.downstream(millis).takes(millis, runTimes).knee(knee, excess);
                Source source = simulation.source(Work.on(simulation.pool, downstream));
                if (open) {
                    source.open(perSecond, from, end);
                } else {
                    source.closed(clients, from, end);
                }
                simulation.runUntil(settled);
                if (before.stream().anyMatch(each -> each.count(Result.UNFINISHED) > 0)) {
                    return null; // They would hold the threads of any pool.
                }
                double served = downstream.servedMillis();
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
                double overload = (double) (open ? maxSize : Math.min(maxSize, clients)) / knee;
                double longestMillis = millis * Math.pow(overload, excess == Excess.SLOWS ? 1.5 : 1);
                if (longestMillis <= 1000 && knee * 1000 / millis >= 100 && runTimes != RunTimes.EXPONENTIAL) {
                    measurable.add("seed " + seed + ": " + workload);
                }
                limits.add(new Figure(limit / Math.max(1.5 * knee, knee + 2), "seed " + seed + ": " + workload));
                return new Figure((downstream.servedMillis() - served) * MS / knee / (end - settled), workload);
            });
        });
        print("Limit over its target", limits);

        UnaryOperator<List<Figure>> easier = figures -> figures.stream()
                .filter(figure -> measurable.contains(figure.workload))
                .toList();
        System.out.println(
                "  " + measurable.size() + " finish 100 alike tasks a second, of at most 1 s on a fixed pool");

        assertAll(
                () -> assertHolds(1, easier.apply(shares), share -> share >= 0.9),
                () -> assertHolds(1, easier.apply(limits), ratio -> ratio <= 1),
                () -> assertHolds(0.8, shares, share -> share >= 0.9),
                () -> assertHolds(0.85, limits, ratio -> ratio <= 1));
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

        assertThat(shares.get(shares.size() / 2).value).isGreaterThanOrEqualTo(0.85);
        assertHolds(0.75, shares, share -> share >= 0.85);
    }

    /** Five quiet tenants, and then one that sends several times what 12 connections can serve. Clients wait for 600 ms. */
    @Test
    void keepsQuietTenantsInTimeWhenAnotherFloodsTheDownstream() {
        long patience = 600 * MS;
        List<Figure> atFirst = new ArrayList<>();
        List<Figure> served = new ArrayList<>();
        List<Figure> inTime = measure("Quiet tasks in time", 6, seed -> {
            var draw = new Draw(seed);
            double millis = draw.between(20, 100);
            double capacity = 12 * 1000 / millis;
            RunTimes runTimes = draw.oneOf(List.of(RunTimes.CONSTANT, RunTimes.UNIFORM));
            double quietShare = draw.between(0.1, 0.5);
            int times = draw.oneOf(List.of(3, 10));
            Duration timeout = draw.chance(0.5) ? Duration.ofMillis(draw.count(250, 350)) : null;
            long from = (long) (draw.between(3, 15) * SECOND);
            long early = from + 5 * SECOND;
            long end = from + 30 * SECOND;
            String workload = "%.0f ms %s, quiet %.2f, flood %d from %.1f s, timeout %s"
                    .formatted(millis, runTimes, quietShare, times, (double) from / SECOND, timeout);
            Consumer<PoolBuilder> settings =
                    builder -> builder.maxSize(120).adaptive(true).queueTimeout(timeout);
            return Simulation.of(seed, settings, simulation -> {
                Downstream connections =
                        simulation.downstream(millis).takes(millis, runTimes).knee(12);
                Function<Object, Source> tenant =
                        name -> simulation.source(Work.on(simulation.pool.group(name), connections));
                List<Source> quiet = Stream.of(1, 2, 3, 4, 5)
                        .map(name -> tenant.apply(name).open(quietShare * capacity / 5, 0, end))
                        .toList();
                Source flood = tenant.apply("flood").open(times * capacity, from, end);
                simulation.runUntil(end + patience);

                // Without a queue timeout, the flood's own tasks wait for too long at any limit.
                long useful = Stream.concat(quiet.stream(), Stream.of(flood))
                        .flatMap(source -> source.sentBetween(from, end))
                        .filter(request -> timeout == null
                                ? request.succeeded() && request.ended < end
                                : request.succeededWithin(patience))
                        .count();
                served.add(new Figure(useful / (30 * capacity), "seed " + seed + ": " + workload));
                atFirst.add(new Figure(shareWithin(patience, quiet, from, early), "seed " + seed + ": " + workload));
                return new Figure(shareWithin(patience, quiet, early, end), workload);
            });
        });
        print("The same in the first 5 s", atFirst);
        print("Capacity served", served);

        assertAll(
                () -> assertHolds(1, inTime, share -> share >= 0.99),
                () -> assertHolds(1, atFirst, share -> share >= 0.9),
                () -> assertHolds(1, served, share -> share >= 0.85));
    }

    private static double shareWithin(long nanos, List<Source> sources, long from, long until) {
        return sources.stream()
                .flatMap(source -> source.sentBetween(from, until))
                .mapToInt(request -> request.succeededWithin(nanos) ? 1 : 0)
                .average()
                .orElseThrow();
    }
}
