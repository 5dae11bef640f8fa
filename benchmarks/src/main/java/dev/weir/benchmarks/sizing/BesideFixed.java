package dev.weir.benchmarks.sizing;

import static dev.weir.benchmarks.sizing.Phase.Arrivals.BURSTS;
import static dev.weir.benchmarks.sizing.Phase.Arrivals.CLOSED;
import static dev.weir.benchmarks.sizing.Phase.Arrivals.OPEN;
import static dev.weir.benchmarks.sizing.Phase.NO_KNEE;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.weir.benchmarks.sizing.Phase.Shape;
import dev.weir.benchmarks.sizing.Workload.Result;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * Runs workloads on an adaptive pool and on a fixed one of the same {@code max-size}, all at once. With no arguments, they are
 * workloads that can mislead a controller. With a first seed and a count, they are drawn.
 */
@SuppressWarnings("SystemOut")
public final class BesideFixed {

    private static final Duration SECOND = Duration.ofSeconds(1);

    private BesideFixed() {}

    public static void main(String[] arguments) {
        ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).setLevel(Level.OFF);
        List<Workload> workloads = arguments.length == 0
                ? misleading()
                : LongStream.iterate(Long.parseLong(arguments[0]), seed -> seed + 1)
                        .limit(Long.parseLong(arguments[1]))
                        .mapToObj(BesideFixed::draw)
                        .toList();
        System.out.println("Each cell gives the adaptive pool's figure, and then the fixed pool's.");
        System.out.println("| workload | share | successes | refused or expired | p99 in ms | late limit |");
        List<CompletableFuture<String>> rows = workloads.stream()
                .map(workload -> start(workload, true)
                        .thenCombine(start(workload, false), (adaptive, fixed) -> row(workload, adaptive, fixed)))
                .toList();
        rows.forEach(row -> System.out.println(row.join()));
        System.exit(0); // Parents that join on the JDK's futures can deadlock either pool, and ignore interrupts.
    }

    private static List<Workload> misleading() {
        Phase healthy = Phase.plain(12, CLOSED, 100, 20, 28);
        Phase failing = new Phase(3, CLOSED, 100, 20, 28, 0.5, Shape.PLAIN);
        return List.of(
                new Workload("half fail for 3 s", 200, null, List.of(healthy, failing, healthy)),
                new Workload(
                        "joins on the pool's futures",
                        200,
                        null,
                        List.of(new Phase(20, CLOSED, 30, 20, NO_KNEE, 0, Shape.JOINS_OWN_FUTURE))),
                new Workload(
                        "tasks become slow after a backlog",
                        200,
                        null,
                        List.of(
                                Phase.plain(10, CLOSED, 100, 20, 10),
                                Phase.plain(3, OPEN, 50, 20, NO_KNEE),
                                Phase.plain(30, OPEN, 50, 2000, NO_KNEE))),
                new Workload("bursts", 200, SECOND, List.of(Phase.plain(30, BURSTS, 150, 100, NO_KNEE))),
                new Workload("a new pool on 10 connections", 200, SECOND, List.of(Phase.plain(60, OPEN, 70, 260, 10))),
                new Workload(
                        "joins on the JDK's futures, and failures",
                        200,
                        null,
                        List.of(new Phase(30, OPEN, 100, 100, NO_KNEE, 0.55, Shape.JOINS_JDK_FUTURE))));
    }

    private static Workload draw(long seed) {
        var random = new SplittableRandom(seed);
        int maxSize = Phase.between(random, 8, 200);
        return new Workload(
                "seed " + seed,
                maxSize,
                random.nextInt(3) == 0 ? Duration.ofMillis(Phase.between(random, 200, 3000)) : null,
                Stream.generate(() -> Phase.draw(random, maxSize)).limit(4).toList());
    }

    private static CompletableFuture<Result> start(Workload workload, boolean adaptive) {
        return CompletableFuture.supplyAsync(() -> workload.run(adaptive), work -> new Thread(work).start());
    }

    private static String row(Workload workload, Result adaptive, Result fixed) {
        return String.format(
                Locale.ROOT,
                "| %s | %.0f%% | %d, %d | %d, %d | %.0f, %.0f | %.0f, %.0f |",
                workload.name(),
                100.0 * adaptive.successes() / fixed.successes(),
                adaptive.successes(),
                fixed.successes(),
                adaptive.turnedAway(),
                fixed.turnedAway(),
                adaptive.p99Millis(),
                fixed.p99Millis(),
                adaptive.lateLimit(),
                fixed.lateLimit());
    }
}
