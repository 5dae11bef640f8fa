package dev.weir.benchmarks.sharing;

import static dev.weir.Priority.HIGH;
import static dev.weir.Priority.LOW;
import static dev.weir.Priority.NORMAL;
import static dev.weir.benchmarks.sharing.Contender.BULKHEAD_EACH;
import static dev.weir.benchmarks.sharing.Contender.JDK_POOL_EACH;
import static dev.weir.benchmarks.sharing.Contender.JDK_PRIORITY;
import static dev.weir.benchmarks.sharing.Contender.JDK_SHARED;
import static dev.weir.benchmarks.sharing.Contender.WEIR;
import static dev.weir.benchmarks.sharing.Contender.WEIR_PLAIN;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.weir.Priority;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Prints a line for each contender in each case. The arguments choose among: flood, priority, mixes, drawn, first, tiny. */
@SuppressWarnings("SystemOut")
public final class Sharing {

    private static final int QUIET_GROUPS = 4;

    private Sharing() {}

    public static void main(String[] arguments) throws InterruptedException, IOException {
        ((Logger) LoggerFactory.getLogger("dev.weir"))
                .setLevel(Level.OFF); // Each trial ends by abandoning its backlog.
        List<String> chosen = List.of(arguments);
        if (chosen.contains("flood")) {
            flood(12, 0.5, 10, 500, NORMAL, NORMAL);
            Files.writeString(
                    Path.of("sharing.svg"), Picture.of(flood(32, 0.3, 10, 500, NORMAL, NORMAL), QUIET_GROUPS));
            flood(64, 0.1, 5, 250, NORMAL, NORMAL);
        }
        if (chosen.contains("priority")) {
            flood(24, 0.3, 10, 200, HIGH, LOW);
            twoFloods(24, LOW, 20, HIGH, 20);
        }
        if (chosen.contains("mixes")) {
            twoFloods(24, NORMAL, 10, NORMAL, 500);
            throughput(
                    "one group alone", List.of(WEIR, WEIR_PLAIN, BULKHEAD_EACH), () -> List.of(steady(NORMAL, 64, 20)));
            throughput(
                    "one group alone, in tasks of 1 s",
                    List.of(WEIR, WEIR_PLAIN, BULKHEAD_EACH),
                    () -> List.of(steady(NORMAL, 64, 1000)));
            throughput(
                    "8 groups in turn",
                    List.of(WEIR, JDK_POOL_EACH, BULKHEAD_EACH),
                    () -> IntStream.range(0, 8)
                            .mapToObj(group -> new Source(NORMAL, 32, 20, time -> time / 1_000_000_000 % 8 == group))
                            .toList());
        }
        if (chosen.contains("drawn")) {
            drawn(Long.getLong("seed", 0));
        }
        if (chosen.contains("first")) {
            firstTask();
        }
        if (chosen.contains("tiny")) {
            tiny(10);
            tiny(100_000);
        }
    }

    private static Source steady(Priority priority, double threads, double millis) {
        return new Source(priority, threads, millis, time -> true);
    }

    /** With a pool each, a quiet group gets twice the threads that it uses on average, and the flood gets the rest. */
    private static Map<Contender, Trial> flood(
            int threads, double load, double millis, double floodMillis, Priority quiet, Priority flood) {
        System.out.printf(
                "%d threads; %s groups use %.0f%% in tasks of %.0f ms; a %s flood in tasks of %.0f ms%n",
                threads, quiet, 100 * load, millis, flood, floodMillis);
        Supplier<Stream<Source>> quietGroups =
                () -> Stream.generate(() -> steady(quiet, load * threads / QUIET_GROUPS, millis))
                        .limit(QUIET_GROUPS);
        int each = Math.min((int) Math.ceil(2 * load * threads / QUIET_GROUPS), (threads - 1) / QUIET_GROUPS);
        IntUnaryOperator split = group -> group < QUIET_GROUPS ? each : threads - QUIET_GROUPS * each;
        var calm = inThread(() -> new Trial(threads, quietGroups.get().toList()).run(WEIR, split));
        var trials = together(
                List.of(WEIR, JDK_SHARED, JDK_POOL_EACH, JDK_PRIORITY, BULKHEAD_EACH),
                split,
                () -> new Trial(
                        threads,
                        Stream.concat(quietGroups.get(), Stream.of(steady(flood, 10.0 * threads, floodMillis)))
                                .toList()));
        double calmP99 = calm.join().p99Millis();
        trials.forEach((contender, trial) -> {
            Trial groups = trial.only(0, QUIET_GROUPS);
            System.out.printf(
                    "  %-14s %6.2f%% succeed, p99 %7.1f ms = %6.2f x calm, %3.0f%% busy%n",
                    contender,
                    groups.succeededPercent(),
                    groups.p99Millis(),
                    groups.p99Millis() / calmP99,
                    trial.busyPercent());
        });
        return trials;
    }

    /** A sample of what the simulation draws, five pools at a time: quiet groups beside one that floods or hangs. */
    private static void drawn(long seed) {
        var random = new SplittableRandom(seed);
        for (int batch = 0; batch < 4; batch++) {
            Stream.generate(() -> startDrawn(random))
                    .limit(5)
                    .toList()
                    .forEach(line -> System.out.println(line.join()));
        }
    }

    private static CompletableFuture<String> startDrawn(SplittableRandom random) {
        int threads = (int) (8 * Math.pow(8, random.nextDouble()));
        boolean quietFirst = random.nextBoolean();
        double load = threads * random.nextDouble(0.25, 1) / (quietFirst ? 4 : 8);
        boolean hangs = random.nextInt(3) == 0;
        double millis = hangs ? 100_000 : 20 * Math.pow(400, random.nextDouble());
        double offered = hangs ? millis * random.nextDouble(0.01, 0.2) : threads * random.nextDouble(1.2, 4);
        long quietFrom = quietFirst ? 0 : 3_000_000_000L;
        long badFrom = quietFirst ? 2_000_000_000L : 0;
        List<Source> sources = new ArrayList<>();
        for (int group = 0; group < QUIET_GROUPS; group++) {
            sources.add(new Source(NORMAL, load / QUIET_GROUPS, random.nextDouble(10, 33), time -> time >= quietFrom));
        }
        sources.add(new Source(NORMAL, offered, millis, time -> time >= badFrom));
        return inThread(() -> new Trial(threads, sources).run(WEIR, group -> 1))
                .thenApply(
                        trial -> "%2d threads; quiet groups use %4.1f and come %s; the other %s: %.1f%% within 300 ms"
                                .formatted(
                                        threads,
                                        load,
                                        quietFirst ? "first" : "second",
                                        hangs ? "hangs" : "floods in tasks of %.0f ms".formatted(millis),
                                        trial.only(0, QUIET_GROUPS).percentWithin(300)));
    }

    private static void twoFloods(
            int threads, Priority first, double firstMillis, Priority second, double secondMillis) {
        System.out.printf(
                "%d threads; floods of %s at %.0f ms and %s at %.0f ms%n",
                threads, first, firstMillis, second, secondMillis);
        together(
                        List.of(WEIR, JDK_SHARED, JDK_PRIORITY, BULKHEAD_EACH),
                        group -> threads / 2,
                        () -> new Trial(
                                threads,
                                List.of(
                                        steady(first, 2.0 * threads, firstMillis),
                                        steady(second, 2.0 * threads, secondMillis))))
                .forEach((contender, trial) -> System.out.printf(
                        "  %-14s thread time %.1f%% and %.1f%%%n",
                        contender,
                        trial.only(0, 1).busyPercent(),
                        trial.only(1, 2).busyPercent()));
    }

    private static void throughput(String name, List<Contender> contenders, Supplier<List<Source>> sources) {
        System.out.println("32 threads; " + name);
        together(contenders, group -> 4, () -> new Trial(32, sources.get()))
                .forEach((contender, trial) ->
                        System.out.printf("  %-14s %.0f tasks a second%n", contender, trial.perSecond()));
    }

    /** Blocking tasks use little processor time, so the contenders run at once, and meet the same noise. */
    private static Map<Contender, Trial> together(
            List<Contender> contenders, IntUnaryOperator split, Supplier<Trial> trial) {
        var running = contenders.stream()
                .map(contender -> inThread(() -> trial.get().run(contender, split)))
                .toList();
        Map<Contender, Trial> trials = new LinkedHashMap<>();
        for (int i = 0; i < contenders.size(); i++) {
            trials.put(contenders.get(i), running.get(i).join());
        }
        return trials;
    }

    private static CompletableFuture<Trial> inThread(Supplier<Trial> trial) {
        return CompletableFuture.supplyAsync(trial, task -> new Thread(task).start());
    }

    /** Twenty pools have each had nothing but a flood for three seconds, and then get one task of another group. */
    private static void firstTask() throws InterruptedException {
        var random = new Random(1);
        List<Contender.Setup> pools = Stream.generate(() -> WEIR.start(32, 2, group -> NORMAL, group -> 1))
                .limit(20)
                .toList();
        for (Contender.Setup pool : pools) {
            random.longs(800, 250_000_000, 750_000_000)
                    .forEach(nanos -> pool.executorOf().apply(0).execute(() -> LockSupport.parkNanos(nanos)));
        }
        Thread.sleep(3000);
        var waits = pools.stream()
                .mapToDouble(pool -> {
                    long start = System.nanoTime();
                    return CompletableFuture.supplyAsync(
                                    () -> (System.nanoTime() - start) / 1e6,
                                    pool.executorOf().apply(1))
                            .join();
                })
                .summaryStatistics();
        pools.forEach(Contender.Setup::stop);
        System.out.printf(
                "32 threads in tasks of 500 ms; an idle group's first task waits %.0f ms, at most %.0f%n",
                waits.getAverage(), waits.getMax());
    }

    /** Bursts of 400 empty tasks from one submitter to 12 threads. The contenders take turns, and the first two turns warm up. */
    private static void tiny(int groups) throws InterruptedException {
        Map<Contender, List<Double>> rates = new EnumMap<>(Contender.class);
        for (int turn = 0; turn < 7; turn++) {
            for (Contender contender : List.of(WEIR, JDK_SHARED, JDK_PRIORITY)) {
                var setup = contender.start(12, groups, group -> NORMAL, group -> 1);
                long start = System.nanoTime();
                int tasks = 0;
                while (System.nanoTime() - start < 700_000_000) {
                    var done = new CountDownLatch(400);
                    for (int i = 0; i < 400; i++) {
                        setup.executorOf().apply(tasks++ % groups).execute(done::countDown);
                    }
                    done.await();
                }
                rates.computeIfAbsent(contender, key -> new ArrayList<>())
                        .add(tasks * 1e6 / (System.nanoTime() - start));
                setup.stop();
            }
        }
        System.out.printf("empty tasks in %,d groups%n", groups);
        rates.forEach((contender, all) -> System.out.printf(
                "  %-14s median %.0f tasks per ms%n",
                contender, all.stream().skip(2).sorted().toList().get(2)));
    }
}
