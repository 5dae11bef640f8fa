package dev.weir.internal.fair;

import static dev.weir.internal.simulation.Events.MS;
import static dev.weir.internal.simulation.Events.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import dev.weir.PoolBuilder;
import dev.weir.Priority;
import dev.weir.internal.simulation.Downstream;
import dev.weir.internal.simulation.Draw;
import dev.weir.internal.simulation.Request.Result;
import dev.weir.internal.simulation.Simulation;
import dev.weir.internal.simulation.Source;
import dev.weir.internal.simulation.Work;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Sharing on workloads drawn from a seed, on 8 to 64 threads. It prints the figures that the manual gives. */
@Tag("slow")
class DrawnSharingTest {

    private static final long END = 12 * SECOND;

    /** One workload's result, with what to tell of it if it misses. */
    private record Figure(double value, String workload) {}

    private static List<Figure> measure(String what, int workloads, LongFunction<Figure> workload) {
        List<Figure> figures = Draw.seeds(workloads)
                .mapToObj(seed -> {
                    Figure figure = workload.apply(seed);
                    return new Figure(figure.value, "seed " + seed + ": " + figure.workload);
                })
                .sorted(Comparator.comparingDouble(Figure::value))
                .toList();
        System.out.printf(
                "%s, in %d workloads: least %.3f, 5th percentile %.3f, median %.3f, most %.3f%n",
                what,
                figures.size(),
                figures.get(0).value,
                figures.get(figures.size() / 20).value,
                figures.get(figures.size() / 2).value,
                figures.get(figures.size() - 1).value);
        return figures;
    }

    private static void assertHolds(double shareOfWorkloads, List<Figure> figures, Predicate<Double> target) {
        List<Figure> misses =
                figures.stream().filter(figure -> !target.test(figure.value)).toList();
        System.out.printf("  %d miss the target%n", misses.size());
        misses.forEach(miss -> System.out.println("    " + miss));
        assertThat(misses).hasSizeLessThanOrEqualTo((int) Math.round((1 - shareOfWorkloads) * figures.size()));
    }

    @Test
    void quietGroupsStayInTimeBesideOneThatMisbehaves() {
        List<Figure> inTime = measure("Quiet tasks in time beside one", 60, seed -> quietInTime(seed, 1));

        assertHolds(0.95, inTime, share -> share >= 0.95);
        // A quick group that is alone in a small pool gets every thread,
        // and may hang or deadlock on them before any other comes.
        assertThat(inTime)
                .filteredOn(figure -> figure.workload.endsWith("stopped"))
                .allMatch(figure ->
                        figure.workload.matches(".*(HANGS_LATER|PARENTS)] on ([89]|1[01]) threads.*come second.*"));
    }

    @Test
    void quietGroupsMostlyStayInTimeBesideTwo() {
        assertHolds(0.8, measure("Quiet tasks in time beside two", 40, seed -> quietInTime(seed, 2)), x -> x >= 0.95);
    }

    private static Figure quietInTime(long seed, int misbehaving) {
        var draw = new Draw(seed);
        int threads = draw.count(8, 64);
        int queue = draw.count(threads, 2000);
        Duration timeout = draw.chance(0.25) ? Duration.ofMillis(draw.count(500, 3000)) : null;
        boolean quietFirst = draw.chance(0.5);
        double load = threads * draw.between(0.25, 1) / (quietFirst ? 4 : 8);
        int groups = draw.count(1, 8);
        List<Misbehaviour> kinds = Stream.generate(() -> draw.oneOf(List.of(Misbehaviour.values())))
                .limit(misbehaving)
                .toList();
        Consumer<PoolBuilder> settings =
                builder -> builder.maxSize(threads).queueCapacity(queue).queueTimeout(timeout);
        return Simulation.of(seed, settings, simulation -> {
            List<Source> quiet = new ArrayList<>();
            for (int i = 0; i < groups; i++) {
                double millis = draw.between(5, 33);
                quiet.add(simulation
                        .source(Work.on(simulation.pool.group(i), simulation.downstream(millis)))
                        .open(load / groups * 1000 / millis, quietFirst ? 0 : 3 * SECOND, END));
            }
            for (int i = 0; i < misbehaving; i++) {
                long from = (long) (draw.between(0.2, 2) * SECOND) + (quietFirst ? SECOND : 0);
                kinds.get(i).begin(simulation, simulation.pool.group("bad " + i), draw, from, END);
            }
            simulation.runUntil(END + SECOND);
            double inTime = quiet.stream()
                    .flatMap(Source::requests)
                    .mapToInt(request -> request.succeededWithin(300 * MS) ? 1 : 0)
                    .average()
                    .orElseThrow();
            boolean stopped = quiet.stream().allMatch(source -> source.succeededBetween(END - 3 * SECOND, END) == 0);
            return new Figure(
                    inTime,
                    "%s on %d threads, queue %d, timeout %s; %d quiet groups use %.1f, and come %s%s"
                            .formatted(
                                    kinds,
                                    threads,
                                    queue,
                                    timeout,
                                    groups,
                                    load,
                                    quietFirst ? "first" : "second",
                                    stopped ? "; stopped" : ""));
        });
    }

    @Test
    void groupsWithBacklogsGetEqualThreadTime() {
        List<Figure> evenness = measure("Least thread time over largest", 12, seed -> {
            var draw = new Draw(seed);
            int threads = draw.count(8, 64);
            int groups = draw.count(2, 12);
            double identical = draw.chance(0.5) ? draw.between(10, 500) : 0;
            int cap = Math.max(2, threads / 4);
            boolean capped = draw.chance(0.3);
            Consumer<PoolBuilder> settings = builder -> {
                builder.maxSize(threads).queueCapacity(10_000);
                IntStream.range(0, capped ? 4 : 0).forEach(name -> builder.taskMaxActive("name " + name, cap));
            };
            return Simulation.of(seed, settings, simulation -> {
                List<Source> sources = new ArrayList<>();
                for (int i = 0; i < groups; i++) {
                    ManagedExecutor group = simulation.pool.group(i);
                    int[] turn = {0};
                    Downstream downstream = simulation.downstream(identical > 0 ? identical : i % 2 == 0 ? 10 : 500);
                    if (i == 1 && draw.chance(0.3)) {
                        downstream.takes(random -> random.nextInt(20) == 0 ? 1000 : 10);
                    }
                    Work work = Work.on(i == 0 ? () -> group.named("name " + turn[0]++ % 4) : () -> group, downstream);
                    long from = (long) (draw.between(0.01, 2) * SECOND);
                    sources.add(simulation.source(work).closed(draw.count(threads, 2 * threads), from, 24 * SECOND));
                }
                simulation.runUntil(24 * SECOND);
                DoubleSummaryStatistics used = sources.stream()
                        .mapToDouble(source -> source.threadsBetween(4 * SECOND, 24 * SECOND))
                        .summaryStatistics();
                return new Figure(
                        used.getMin() / used.getMax(),
                        "%d groups on %d threads, %.0f ms, capped %s".formatted(groups, threads, identical, capped));
            });
        });

        assertHolds(1, evenness, ratio -> ratio >= 0.9);
    }

    @Test
    void lowGetsItsWeightsShareBesideAFloodOfHigh() {
        List<Figure> shares = measure("Thread time of LOW", 8, seed -> {
            var draw = new Draw(seed);
            return Simulation.of(seed, builder -> builder.maxSize(32), simulation -> {
                Source high = flood(simulation, Priority.HIGH, draw);
                Source low = flood(simulation, Priority.LOW, draw);
                simulation.runUntil(END);
                double ofLow = low.threadsBetween(3 * SECOND, END);
                return new Figure(ofLow / (ofLow + high.threadsBetween(3 * SECOND, END)), "");
            });
        });

        assertHolds(1, shares, share -> share >= 0.05 && share <= 0.09);
    }

    @Test
    void highIsAQuietGroupBesideAFloodOfLow() {
        List<Figure> inTime = measure("HIGH tasks in time", 12, seed -> {
            var draw = new Draw(seed);
            int threads = draw.count(8, 64);
            double millis = draw.between(5, 33);
            return Simulation.of(seed, builder -> builder.maxSize(threads), simulation -> {
                Source high = simulation
                        .source(Work.on(simulation.pool.priority(Priority.HIGH), simulation.downstream(millis)))
                        .open(threads * draw.between(0.25, 1) / 4 * 1000 / millis, 0, END);
                flood(simulation, Priority.LOW, draw);
                simulation.runUntil(END + SECOND);
                return new Figure(
                        high.requests()
                                .mapToInt(request -> request.succeededWithin(300 * MS) ? 1 : 0)
                                .average()
                                .orElseThrow(),
                        threads + " threads");
            });
        });

        assertHolds(0.95, inTime, share -> share >= 0.95);
    }

    /** In one group, or in many. */
    private static Source flood(Simulation simulation, Priority priority, Draw draw) {
        ManagedExecutor view = simulation.pool.priority(priority);
        int groups = draw.chance(0.5) ? 1 : draw.count(2, 100);
        int[] turn = {0};
        Work work = Work.on(() -> view.group(turn[0]++ % groups), simulation.downstream(draw.between(10, 500)));
        return simulation.source(work).closed(200, (long) (draw.between(0.1, 1) * SECOND), END);
    }

    @Test
    void nestedJoinsFinishAsOnAPlainPool() {
        List<Figure> times = measure("Time of joins over twice the plain pool's plus a second", 150, seed -> {
            long plain = timeOfJoins(seed, false);
            return new Figure(
                    plain > 60 * SECOND ? 0 : timeOfJoins(seed, true) / (2.0 * plain + SECOND),
                    "plain " + plain / MS + " ms");
        });

        assertHolds(1, times, ratio -> ratio <= 1);
    }

    private static long timeOfJoins(long seed, boolean inGroups) {
        var draw = new Draw(seed);
        int threads = draw.count(8, 64);
        return Simulation.of(seed, builder -> builder.maxSize(threads).queueCapacity(100_000), simulation -> {
            ManagedExecutor pool = simulation.pool;
            Downstream between = simulation.downstream(draw.between(1, 20));
            Work work = Work.on(pool, simulation.downstream(draw.between(5, 500)));
            work = draw.chance(0.2) ? work.then(work) : work;
            Work.Join join = draw.chance(0.7) ? Work.Join.JDK_FUTURES : Work.Join.OWN_FUTURES;
            int depth = draw.count(1, 4);
            for (int level = 1; level <= depth; level++) {
                work = Work.on(inGroups && level == depth ? pool.group("batch") : pool, between)
                        .joining(draw.count(1, level == 1 ? 8 : 2), work, join);
            }
            Source parents = simulation.source(work).burst(draw.count(1, threads / depth), SECOND);
            if (draw.chance(0.5)) {
                simulation
                        .source(Work.on(inGroups ? pool.group("quiet") : pool, simulation.downstream(20)))
                        .open(threads * draw.between(0.5, 6), 0, END);
            }
            simulation.runUntil(200 * SECOND);
            return parents.requests().mapToLong(request -> request.ended).max().orElseThrow() - SECOND;
        });
    }

    @Test
    void aGroupAloneGetsMostOfAPlainPool() {
        assertHolds(1, measure("Alone, under 100 ms", 12, seed -> aloneOverPlain(seed, 10, 66)), x -> x >= 0.9);
        assertHolds(1, measure("Alone, slower", 40, seed -> aloneOverPlain(seed, 66, 5000)), x -> x >= 0.7);
    }

    private static Figure aloneOverPlain(long seed, double leastMillis, double mostMillis) {
        var draw = new Draw(seed);
        int threads = draw.count(8, 64);
        double millis = draw.between(leastMillis, mostMillis);
        boolean alike = draw.chance(0.5);
        long end = (long) (200 * millis * MS);
        List<Long> finished = Stream.of(true, false)
                .map(grouped -> Simulation.of(seed, builder -> builder.maxSize(threads), simulation -> {
                    Downstream downstream = simulation.downstream(millis);
                    Source source = simulation
                            .source(Work.on(
                                    grouped ? simulation.pool.group("only") : simulation.pool,
                                    alike ? downstream.takes(random -> millis) : downstream))
                            .closed(3 * threads, 0, end);
                    simulation.runUntil(end);
                    return source.count(Result.SUCCEEDED);
                }))
                .toList();
        return new Figure(
                (double) finished.get(0) / finished.get(1),
                "%d threads, %.0f ms, alike %s".formatted(threads, millis, alike));
    }

    @Test
    void aBurstUnderAQueueTimeoutIsTreatedAsOnAPlainPool() {
        List<Figure> differences = measure("Difference in refused or expired, over the burst", 60, seed -> {
            var draw = new Draw(seed);
            int threads = draw.count(8, 64);
            int size = draw.count(threads, 750);
            double millis = draw.between(10, 300);
            Duration timeout = Duration.ofMillis(draw.count(200, 2000));
            Consumer<PoolBuilder> settings = builder -> builder.maxSize(threads).queueTimeout(timeout);
            List<Source> bursts = Stream.of(true, false)
                    .map(grouped -> Simulation.of(seed, settings, simulation -> {
                        ManagedExecutor view = grouped ? simulation.pool.group("only") : simulation.pool;
                        Work work = Work.on(view, simulation.downstream(millis));
                        simulation.source(work).closed(2, 0, 5 * SECOND);
                        Source burst = simulation.source(work).burst(size, 8 * SECOND);
                        simulation.runUntil(END);
                        return burst;
                    }))
                    .toList();
            long difference = Stream.of(Result.REFUSED, Result.EXPIRED)
                    .mapToLong(result ->
                            Math.abs(bursts.get(0).count(result) - bursts.get(1).count(result)))
                    .max()
                    .orElseThrow();
            return new Figure(
                    (double) difference / size,
                    "%d tasks of %.0f ms on %d threads, %s".formatted(size, millis, threads, timeout));
        });

        // A group that has no tasks has no run time either, so its first tasks get three quarters of the threads.
        assertHolds(0.98, differences, share -> share <= 0.1);
        assertHolds(1, differences, share -> share <= 0.25);
    }

    @Test
    void anyMixFinishesMostOfWhatAPlainPoolDoes() {
        List<Figure> ratios = measure("Useful thread time of a mix, over the plain pool's", 40, seed -> {
            Figure shared = usefulThreadsOfMix(seed, true);
            return new Figure(shared.value / usefulThreadsOfMix(seed, false).value, shared.workload);
        });

        assertHolds(1, ratios, ratio -> ratio >= 0.7);
    }

    /** Thread time is what is compared, since sharing changes whose tasks run. */
    private static Figure usefulThreadsOfMix(long seed, boolean inGroups) {
        var draw = new Draw(seed);
        int threads = draw.count(8, 64);
        int queue = draw.count(4 * threads, 2000);
        int groups = draw.count(1, 100);
        double load = threads * draw.between(0.5, 3) / groups;
        Duration timeout = draw.chance(0.3) ? Duration.ofMillis(draw.count(500, 3000)) : null;
        Consumer<PoolBuilder> settings =
                builder -> builder.maxSize(threads).queueCapacity(queue).queueTimeout(timeout);
        return Simulation.of(seed, settings, simulation -> {
            List<Source> sources = new ArrayList<>();
            for (int i = 0; i < groups; i++) {
                Priority priority = draw.chance(0.7) ? Priority.NORMAL : draw.oneOf(List.of(Priority.values()));
                ManagedExecutor view = inGroups ? simulation.pool.group(i).priority(priority) : simulation.pool;
                double millis = draw.between(20, 1000);
                Downstream downstream = simulation.downstream(millis).fails(draw.chance(0.2) ? 0.3 : 0);
                double laterMillis = millis * draw.between(0.3, 3);
                simulation.events.at(END / 2, () -> downstream.takes(laterMillis));
                String prefix = i + "-";
                int[] turn = {0};
                Work work = draw.chance(0.2)
                        ? Work.on(() -> view.serial(prefix + turn[0]++ % threads), downstream)
                        : Work.on(view, downstream);
                Source source = simulation.source(draw.chance(0.3) ? work.then(work) : work);
                double busy = load * draw.between(0.3, 3);
                sources.add(
                        draw.chance(0.5)
                                ? source.open(busy * 1000 / millis, 0, 2 * END)
                                : source.closed((int) Math.ceil(busy), 0, 2 * END));
            }
            simulation.runUntil(2 * END);
            return new Figure(
                    sources.stream()
                            .mapToDouble(source -> source.usefulThreadsBetween(0, 2 * END))
                            .sum(),
                    "%d groups on %d threads, queue %d, timeout %s".formatted(groups, threads, queue, timeout));
        });
    }
}
