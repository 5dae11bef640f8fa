package dev.weir.benchmarks;

import static dev.weir.benchmarks.Measure.FIGURE;
import static dev.weir.benchmarks.Measure.THROUGHPUT;

import dev.weir.benchmarks.loads.AsWritten;
import dev.weir.benchmarks.loads.AsyncMethods;
import dev.weir.benchmarks.loads.Bursts;
import dev.weir.benchmarks.loads.Calls;
import dev.weir.benchmarks.loads.Composition;
import dev.weir.benchmarks.loads.Costs;
import dev.weir.benchmarks.loads.Ordering;
import dev.weir.benchmarks.loads.Pool;
import dev.weir.benchmarks.loads.Recursion;
import dev.weir.benchmarks.loads.Requests;
import dev.weir.benchmarks.loads.Scheduling;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Everything that is measured, in groups that can be run by name. */
@SuppressWarnings("ImmutableEnumChecker") // A table is never changed.
enum Suite {
    WRITTEN(Table.of(
            "As written, with counts and work drawn from a seed: tasks, pages or calls per ms",
            THROUGHPUT,
            List.of(Pool.WEIR, Pool.JDK_LINKED_MDC, Pool.JDK_ARRAY_MDC, Pool.SPRING_MDC_METRICS),
            drawnAsWritten(new SplittableRandom(Long.getLong("seed", 1))))),

    OWN(Table.of(
            "With the MDC, on each pool's own futures: pages or round trips per ms",
            THROUGHPUT,
            decorated(),
            written("page", "ownPage", 1),
            written("page", "ownPage", 16),
            written("round trip", "ownRoundTrip", 1))),

    BARE(Table.of(
            "Empty MDC, own futures, counts drawn from a seed: tasks, pages or round trips per ms",
            THROUGHPUT,
            List.of(Pool.WEIR, Pool.JDK_LINKED, Pool.JDK_ARRAY, Pool.TOMCAT, Pool.JETTY, Pool.JBOSS),
            drawn(Long.getLong("seed", 1)))),

    COLD(Table.of(
            "As written, in the first 2 seconds of a JVM: pages per ms",
            Measure.COLD,
            decorated(),
            written("page", "page", 1),
            written("page", "page", 16))),

    BUSY(Table.of(
            "Beside 3 busy threads: pages per ms",
            Measure.CROWDED,
            jdk(),
            fanOut(1, 8).with("busyThreads", 3),
            fanOut(16, 8).with("busyThreads", 3))),

    CPU(Table.of(
            "CPU per task in microseconds",
            FIGURE,
            jdk(),
            paced(),
            paced().with("sleepMillis", 1).noted("blocking 1 ms"),
            Load.of("round trip", Costs.class, "roundTripCpu", 1, 8)
                    .sized(100)
                    .with("sleepMillis", 1)
                    .noted("blocking 1 ms"))),

    SCHEDULED(Table.of(
            "Schedule then cancel: pairs per ms",
            THROUGHPUT,
            List.of(Pool.WEIR_SCHEDULED, Pool.JDK_SCHEDULED),
            cancelled(1, 1000),
            cancelled(1, 1_000_000),
            cancelled(4, 1000),
            cancelled(4, 1_000_000))),

    ORDERED(Table.of(
            "Order by key: tasks per ms",
            THROUGHPUT,
            List.of(Pool.WEIR, Pool.GUAVA),
            byKey(16, false),
            byKey(16, true),
            byKey(10_000, false),
            byKey(10_000, true))),

    CHAINS(Table.of(
            "Chains: stages per ms",
            THROUGHPUT,
            jdk(),
            chain("asyncChain", 60),
            chain("asyncChain", 100_000),
            chain("inlineChain", 100),
            chain("inlineChain", 100_000))),

    FEATURES(
            feature("adaptive: true", Pool.WEIR_ADAPTIVE),
            feature("fair-by: mdc:tenant", Pool.WEIR_FAIR),
            feature("both time limits", Pool.WEIR_TIME_LIMITS)),

    CALLS(
            Table.of(
                    "One caller: calls per ms",
                    THROUGHPUT,
                    guards(),
                    call(1),
                    call(1).with("mdc", true).noted("with an MDC")),
            Table.of(
                    "More callers than permits: calls per ms",
                    Measure.MANY_THREADS,
                    guards(),
                    call(64),
                    call(64).with("work", 5000).noted("computing"),
                    call(64).with("sleepMillis", 1).noted("blocking 1 ms"))),

    DEADLINE(feature("a deadline", Pool.WEIR_DEADLINE)),

    RECURSIVE(Table.of(
            "Recursive work: leaves per ms",
            THROUGHPUT,
            List.of(Pool.WEIR_STEALING, Pool.FORK_JOIN),
            split(1000),
            split(1_000_000))),

    /** Empty before JDK 21. */
    VIRTUAL(Table.of(
            "Virtual threads: tasks per ms",
            THROUGHPUT,
            Runtime.version().feature() < 21 ? List.of() : List.of(Pool.WEIR_VIRTUAL, Pool.SPRING_VIRTUAL),
            execute(1, 16).sized(1000),
            execute(1, 100_000).sized(100_000).with("sleepMillis", 500).noted("blocking 500 ms")));

    private final List<Table> tables;

    Suite(Table... tables) {
        this.tables = List.of(tables);
    }

    List<Table> tables() {
        return tables;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    private static List<Pool> jdk() {
        return List.of(Pool.WEIR, Pool.JDK_LINKED, Pool.JDK_ARRAY);
    }

    private static List<Pool> decorated() {
        return List.of(Pool.WEIR, Pool.JDK_LINKED_MDC, Pool.JDK_ARRAY_MDC);
    }

    private static List<Pool> guards() {
        return List.of(Pool.WEIR, Pool.BULKHEAD, Pool.SIMPLE_LIMITER, Pool.CONCURRENCY_LIMIT);
    }

    private static Table feature(String name, Pool pool) {
        return Table.of(
                "With " + name + ", against the defaults: tasks or pages per ms",
                THROUGHPUT,
                List.of(pool, Pool.WEIR),
                written("execute", "execute", 4).sized(1000),
                written("page", "page", 16));
    }

    private static Load written(String name, String method, int submitters) {
        return Load.of(name, AsWritten.class, method, submitters, 8);
    }

    /** Two of each kind, with 2 to 24 submitters, 2 to 64 threads, and up to about half a microsecond of work in a task. */
    private static Load[] drawnAsWritten(SplittableRandom random) {
        return Stream.of("execute", "submit", "page", "roundTrip", "voidBurst", "@roundTrip")
                .flatMap(method -> Stream.of(method, method))
                .map(method -> {
                    int submitters = between(2, 24, random);
                    int threads = between(2, 64, random);
                    int size = between(10, 5000, random);
                    int work = random.nextInt(200);
                    Load load = switch (method) {
                        case "page" -> Load.of("page", AsWritten.class, method, submitters, threads);
                        case "roundTrip" -> Load.of("round trip", AsWritten.class, method, submitters, threads);
                        case "@roundTrip" ->
                            Load.of("@Async round trip", AsyncMethods.class, "roundTrip", submitters, threads);
                        case "voidBurst" ->
                            Load.of("@Async burst", AsyncMethods.class, method, submitters, threads)
                                    .counting(AsyncMethods.BURST);
                        default ->
                            Load.of(method, AsWritten.class, method, submitters, threads)
                                    .sized(size)
                                    .noted("bursts of " + count(size));
                    };
                    return load.with("work", work).noted("work " + work);
                })
                .toArray(Load[]::new);
    }

    /** Two of each kind, with 1 to 24 submitters, 2 to 64 threads, and bursts of 10 to 5,000. */
    private static Load[] drawn(long seed) {
        var random = new SplittableRandom(seed);
        return Stream.of("execute", "execute", "submit", "submit", "fanOut", "fanOut", "roundTrip", "roundTrip")
                .map(method -> {
                    int submitters = between(1, 24, random);
                    int threads = between(2, 64, random);
                    int size = between(10, 5000, random);
                    return switch (method) {
                        case "fanOut" -> fanOut(submitters, threads);
                        case "roundTrip" -> Load.of("round trip", Requests.class, method, submitters, threads);
                        default ->
                            Load.of(method, Bursts.class, method, submitters, threads)
                                    .sized(size)
                                    .noted("bursts of " + count(size));
                    };
                })
                .toArray(Load[]::new);
    }

    /** Evenly on a logarithmic scale. */
    private static int between(int least, int most, SplittableRandom random) {
        return (int) Math.round(least * Math.pow((double) most / least, random.nextDouble()));
    }

    private static Load execute(int submitters, int threads) {
        return Load.of("execute", Bursts.class, "execute", submitters, threads);
    }

    private static Load fanOut(int submitters, int threads) {
        return Load.of("page", Requests.class, "fanOut", submitters, threads);
    }

    private static Load call(int callers) {
        return Load.of("call", Calls.class, "call", callers, 8);
    }

    private static Load paced() {
        return Load.of("3,000 a second", Costs.class, "pacedCpu", 1, 8).sized(375);
    }

    private static Load cancelled(int submitters, int pending) {
        return Load.of("cancel", Scheduling.class, "scheduleAndCancel", submitters, 2)
                .with("size", pending)
                .with("capacity", pending + 10_000)
                .noted(count(pending) + " pending");
    }

    private static Load byKey(int keys, boolean skewed) {
        return Load.of(count(keys) + (skewed ? " skewed keys" : " uniform keys"), Ordering.class, "byKey", 4, 8)
                .sized(1000)
                .with("keys", keys)
                .with("skewed", skewed);
    }

    private static Load split(int leaves) {
        return Load.of(count(leaves) + " leaves", Recursion.class, "split", 1, 2)
                .sized(leaves)
                .with("work", 50);
    }

    private static Load chain(String method, int size) {
        return Load.of(method + " of " + count(size), Composition.class, method, 1, 8)
                .sized(size);
    }

    private static String count(int number) {
        return String.format(Locale.ROOT, "%,d", number);
    }
}
