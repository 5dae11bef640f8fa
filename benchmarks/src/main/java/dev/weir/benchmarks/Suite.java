package dev.weir.benchmarks;

import static dev.weir.benchmarks.Measure.FIGURE;
import static dev.weir.benchmarks.Measure.P99;
import static dev.weir.benchmarks.Measure.THROUGHPUT;

import dev.weir.RejectionPolicy;
import dev.weir.benchmarks.loads.AsyncMethods;
import dev.weir.benchmarks.loads.Bursts;
import dev.weir.benchmarks.loads.Composition;
import dev.weir.benchmarks.loads.Costs;
import dev.weir.benchmarks.loads.Failures;
import dev.weir.benchmarks.loads.Ordering;
import dev.weir.benchmarks.loads.Pool;
import dev.weir.benchmarks.loads.Recursion;
import dev.weir.benchmarks.loads.Requests;
import dev.weir.benchmarks.loads.Saturation;
import dev.weir.benchmarks.loads.Scheduling;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Everything that is measured, in groups that can be run by name. */
@SuppressWarnings("ImmutableEnumChecker") // A table is never changed.
enum Suite {
    SPEED(Table.of(
            "Tasks, pages or round trips per ms",
            THROUGHPUT,
            List.of(
                    Pool.WEIR,
                    Pool.JDK_LINKED,
                    Pool.JDK_ARRAY,
                    Pool.TOMCAT,
                    Pool.JETTY,
                    Pool.JBOSS,
                    Pool.MICROMETER,
                    Pool.DYNAMIC_TP,
                    Pool.FORK_JOIN),
            execute(1, 2),
            execute(4, 8),
            execute(4, 64),
            submit(4, 8),
            fanOut(1, 8),
            fanOut(16, 8),
            roundTrip(1, 8),
            roundTrip(8, 8))),
    BUSY(
            Table.of("Beside 3 busy threads: pages or round trips per ms", THROUGHPUT, jdk(), besideBusyThreads()),
            Table.of("Beside 3 busy threads: p99 in microseconds", P99, jdk(), besideBusyThreads())),
    STATIC(Table.of(
            "With the JDK's static methods: pages per ms",
            THROUGHPUT,
            jdk(),
            Load.of("static fan-out", Requests.class, "staticFanOut", 1, 8),
            Load.of("static fan-out", Requests.class, "staticFanOut", 16, 8))),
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
    MEMORY(
            Table.of(
                    "Allocation per task in bytes",
                    Measure.ALLOCATION,
                    jdk(),
                    execute(1, 2),
                    execute(4, 8),
                    submit(4, 8)),
            Table.of(
                    "Heap of an empty pool in kB",
                    FIGURE,
                    jdk(),
                    Load.of("capacity 10,000,000", Costs.class, "footprint", 1, 8)
                            .with("capacity", 10_000_000))),
    SCALING(
            Table.scaling("By threads: tasks per ms", jdk(), execute(4, 8), execute(4, 64), execute(4, 512)),
            Table.scaling("By queue length: tasks per ms", jdk(), backlog(1000), backlog(30_000), backlog(1_000_000))),
    UNTUNED(Table.of(
            "Other counts and task sizes: tasks, pages or round trips per ms",
            THROUGHPUT,
            jdk(),
            execute(2, 1),
            execute(3, 5).sized(17).noted("bursts of 17"),
            execute(12, 3).sized(5000).noted("bursts of 5,000"),
            working(execute(2, 4), 500),
            working(submit(6, 24).sized(50).noted("bursts of 50"), 20_000),
            working(fanOut(5, 3), 2000),
            fanOut(48, 200).with("sleepMillis", 1).noted("blocking 1 ms"),
            working(roundTrip(3, 2), 5000))),
    MDC(Table.of(
            "With 4 entries in the MDC, which bare pools do not carry: tasks, pages or round trips per ms",
            THROUGHPUT,
            List.of(Pool.WEIR, Pool.JDK_ARRAY, Pool.JDK_MDC),
            oneOfEach(load -> load.with("mdcEntries", 4)))),
    MIXED(Table.of(
            "After eight other pools ran in the JVM: tasks, pages or round trips per ms",
            THROUGHPUT,
            jdk(),
            oneOfEach(load -> load.with("mixed", true)))),
    SCHEDULED(
            Table.of(
                    "Schedule then cancel: pairs per ms",
                    THROUGHPUT,
                    schedulers(),
                    cancelled(1, 1000),
                    cancelled(1, 1_000_000),
                    cancelled(4, 1000),
                    cancelled(4, 1_000_000)),
            Table.of(
                    "Lateness of timers in microseconds",
                    FIGURE,
                    schedulers(),
                    lateness(50, 1000),
                    lateness(50, 1_000_000),
                    lateness(99, 1000),
                    lateness(99, 1_000_000))),
    ORDERED(Table.of(
            "Order by key: tasks per ms",
            THROUGHPUT,
            List.of(Pool.WEIR, Pool.GUAVA, Pool.DYNAMIC_TP_ORDERED),
            byKey(16, false),
            byKey(16, true),
            byKey(10_000, false),
            byKey(10_000, true))),
    /** Needs JDK 21 or later. */
    VIRTUAL(Table.of(
            "Virtual threads: tasks per ms",
            THROUGHPUT,
            List.of(Pool.WEIR_VIRTUAL, Pool.SPRING_VIRTUAL),
            execute(1, 16),
            execute(4, 1000),
            execute(1, 1000).sized(5000).with("sleepMillis", 10).noted("blocking 10 ms"),
            execute(1, 100_000).sized(100_000).with("sleepMillis", 500).noted("blocking 500 ms"))),
    RECURSIVE(Table.of(
            "Recursive work: leaves per ms",
            THROUGHPUT,
            List.of(Pool.WEIR_STEALING, Pool.FORK_JOIN),
            split(1000),
            split(1_000_000))),
    LIMITS(Table.of(
            "Both time limits on: tasks, pages or round trips per ms",
            THROUGHPUT,
            List.of(Pool.WEIR_TIME_LIMITS, Pool.WEIR),
            execute(4, 8),
            execute(1, 8).sized(100_000).noted("bursts of 100,000"),
            submit(4, 8),
            fanOut(16, 8),
            roundTrip(1, 8))),
    COMPOSITION(Table.of(
            "Composition: tasks or stages per ms",
            THROUGHPUT,
            jdk(),
            composed("invokeAll", 10),
            composed("invokeAll", 100_000),
            composed("all", 2),
            composed("all", 10_000),
            composed("asyncChain", 100),
            composed("asyncChain", 100_000),
            composed("inlineChain", 100),
            composed("inlineChain", 100_000))),
    REJECTION(Table.of(
            "A full pool: offers per ms",
            THROUGHPUT,
            jdk(),
            full(RejectionPolicy.ABORT, "execute"),
            full(RejectionPolicy.CALLER_RUNS, "execute"),
            full(RejectionPolicy.DISCARD, "execute"),
            full(RejectionPolicy.DISCARD, "submit"),
            full(RejectionPolicy.DISCARD_OLDEST, "execute"),
            full(RejectionPolicy.DISCARD_OLDEST, "submit"),
            full(RejectionPolicy.BLOCK, "longBurst").sized(1000))),
    FAILURES(Table.of(
            "A high rate of failures: tasks per ms",
            THROUGHPUT,
            List.of(Pool.WEIR, Pool.JDK_ARRAY, Pool.JDK_LOGGING),
            failing("submit"),
            failing("supplyAsync"),
            failing("staticSupplyAsync"))),
    SPRING(Table.of(
            "@Async: calls per ms",
            THROUGHPUT,
            List.of(Pool.WEIR, Pool.SPRING),
            asyncBurst(),
            asyncRoundTrip(),
            traced(asyncBurst()),
            traced(asyncRoundTrip())));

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

    private static List<Pool> schedulers() {
        return List.of(Pool.WEIR_SCHEDULED, Pool.JDK_SCHEDULED);
    }

    private static Load execute(int submitters, int threads) {
        return Load.of("execute", Bursts.class, "execute", submitters, threads).sized(1000);
    }

    private static Load submit(int submitters, int threads) {
        return Load.of("submit", Bursts.class, "submit", submitters, threads).sized(1000);
    }

    private static Load fanOut(int submitters, int threads) {
        return Load.of("fan-out", Requests.class, "fanOut", submitters, threads);
    }

    private static Load roundTrip(int submitters, int threads) {
        return Load.of("round trip", Requests.class, "roundTrip", submitters, threads);
    }

    private static Load[] oneOfEach(UnaryOperator<Load> change) {
        return Stream.of(execute(4, 8), submit(4, 8), fanOut(16, 8), roundTrip(1, 8))
                .map(change)
                .toArray(Load[]::new);
    }

    private static Load[] besideBusyThreads() {
        return Stream.of(fanOut(1, 8), fanOut(16, 8), roundTrip(1, 8), roundTrip(8, 8))
                .map(load -> load.with("busyThreads", 3))
                .toArray(Load[]::new);
    }

    private static Load working(Load load, int tokens) {
        return load.with("work", tokens).noted(count(tokens) + " tokens of work");
    }

    private static Load paced() {
        return Load.of("3,000 a second", Costs.class, "pacedCpu", 1, 8).sized(375);
    }

    private static Load backlog(int tasks) {
        return Load.of(count(tasks) + " queued", Bursts.class, "backlog", 1, 2).sized(tasks);
    }

    private static Load cancelled(int submitters, int pending) {
        return among(pending, Load.of("cancel", Scheduling.class, "scheduleAndCancel", submitters, 2));
    }

    private static Load lateness(int percentile, int pending) {
        return among(pending, Load.of("p" + percentile, Scheduling.class, "lateness", 1, 2))
                .with("percentile", percentile);
    }

    private static Load among(int pending, Load timers) {
        return timers.with("size", pending).with("capacity", pending + 10_000).noted(count(pending) + " pending");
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

    private static Load composed(String method, int size) {
        return Load.of(method + " of " + count(size), Composition.class, method, 1, 8)
                .sized(size);
    }

    private static Load full(RejectionPolicy policy, String method) {
        String name = policy.name().toLowerCase(Locale.ROOT).replace('_', '-') + ", " + method;
        return Load.of(name, Saturation.class, method, 2, 2)
                .with("policy", policy.name())
                .with("capacity", 100);
    }

    private static Load failing(String method) {
        return Load.of(method, Failures.class, method, 4, 8).sized(1000);
    }

    private static Load asyncBurst() {
        return Load.of("void burst", AsyncMethods.class, "voidBurst", 4, 8).counting(AsyncMethods.BURST);
    }

    private static Load asyncRoundTrip() {
        return Load.of("round trip", AsyncMethods.class, "roundTrip", 1, 8);
    }

    private static Load traced(Load load) {
        return load.with("traced", true).noted("traced");
    }

    private static String count(int number) {
        return String.format(Locale.ROOT, "%,d", number);
    }
}
