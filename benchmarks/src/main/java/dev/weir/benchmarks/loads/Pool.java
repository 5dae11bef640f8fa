package dev.weir.benchmarks.loads;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weir.ManagedExecutor;
import dev.weir.PoolBuilder;
import dev.weir.PoolType;
import dev.weir.ThreadKind;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** Every pool that is measured. Each opens with a fixed number of threads and, where it can have one, the same bound. */
public enum Pool {
    WEIR(Kind.WEIR),
    WEIR_TIME_LIMITS(Kind.WEIR),
    WEIR_DEADLINE(Kind.WEIR),
    WEIR_ADAPTIVE(Kind.WEIR),
    WEIR_FAIR(Kind.WEIR),
    WEIR_SCHEDULED(Kind.WEIR),
    WEIR_STEALING(Kind.WEIR),
    WEIR_VIRTUAL(Kind.WEIR),
    JDK_LINKED(Kind.BARE),
    JDK_ARRAY(Kind.BARE),
    JDK_SCHEDULED(Kind.BARE),
    /** Behind the decorator that teams write to carry the MDC. */
    JDK_LINKED_MDC(Kind.DECORATED),
    JDK_ARRAY_MDC(Kind.DECORATED),
    /** {@code ThreadPoolTaskExecutor} with that decorator, under {@code ExecutorServiceMetrics.monitor}. */
    SPRING_MDC_METRICS(Kind.OBSERVED),
    TOMCAT(Kind.BARE),
    JETTY(Kind.BARE),
    JBOSS(Kind.BARE),
    SPRING_VIRTUAL(Kind.BARE),
    /** {@link #JDK_ARRAY}, on which {@link Ordering} keeps one of Guava's sequential executors for each key. */
    GUAVA(Kind.BARE),
    FORK_JOIN(Kind.UNBOUNDED),
    // These limit a call on its own thread, and only Calls opens them.
    BULKHEAD(Kind.RESILIENCE4J),
    SIMPLE_LIMITER(Kind.NETFLIX),
    CONCURRENCY_LIMIT(Kind.SPRING);

    /** Pools that offer the same. Weir is compared with the best of each kind. */
    public enum Kind {
        WEIR,
        BARE,
        DECORATED,
        OBSERVED,
        UNBOUNDED,
        RESILIENCE4J,
        NETFLIX,
        SPRING
    }

    private static final Duration NEVER_REACHED = Duration.ofSeconds(30);

    private final Kind kind;

    Pool(Kind kind) {
        this.kind = kind;
    }

    /** The pool with this {@link #label}. */
    public static Pool labelled(String label) {
        return valueOf(label.strip().toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    public Kind kind() {
        return kind;
    }

    /** The name in tables and on the command line. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    ExecutorService open(int threads, int capacity) throws Exception {
        return switch (this) {
            case WEIR -> weir(threads, capacity).build();
            case WEIR_TIME_LIMITS ->
                weir(threads, capacity)
                        .queueTimeout(NEVER_REACHED)
                        .runTimeout(NEVER_REACHED)
                        .build();
            case WEIR_DEADLINE ->
                weir(threads, capacity).deadline(NEVER_REACHED).build();
            case WEIR_ADAPTIVE -> weir(threads, capacity).adaptive(true).build();
            case WEIR_FAIR -> weir(threads, capacity).fairBy("mdc:tenant").build();
            case WEIR_SCHEDULED -> weir(threads, capacity).buildScheduled();
            case WEIR_STEALING ->
                weir(threads, capacity).type(PoolType.WORK_STEALING).build();
            case WEIR_VIRTUAL ->
                weir(threads, capacity).threads(ThreadKind.VIRTUAL).build();
            case JDK_LINKED -> jdk(threads, new LinkedBlockingQueue<>(capacity));
            case JDK_ARRAY, GUAVA -> jdk(threads, new ArrayBlockingQueue<>(capacity));
            case JDK_SCHEDULED -> Peers.scheduled(threads);
            case JDK_LINKED_MDC -> Peers.carryingMdc(JDK_LINKED.open(threads, capacity));
            case JDK_ARRAY_MDC -> Peers.carryingMdc(JDK_ARRAY.open(threads, capacity));
            case SPRING_MDC_METRICS -> Peers.micrometer(threads, capacity);
            case TOMCAT -> Peers.tomcat(threads, capacity);
            case JETTY -> Peers.jetty(threads, capacity);
            case JBOSS -> Peers.jboss(threads, capacity);
            case SPRING_VIRTUAL -> Peers.springVirtual(threads);
            case FORK_JOIN -> new ForkJoinPool(threads);
            case BULKHEAD, SIMPLE_LIMITER, CONCURRENCY_LIMIT ->
                throw new IllegalArgumentException(label() + " runs no tasks");
        };
    }

    static PoolBuilder weir(int threads, int capacity) {
        return ManagedExecutor.builder("bench").maxSize(threads).queueCapacity(capacity);
    }

    static ThreadPoolExecutor jdk(int threads, BlockingQueue<Runnable> queue) {
        return new ThreadPoolExecutor(threads, threads, 60, SECONDS, queue);
    }
}
