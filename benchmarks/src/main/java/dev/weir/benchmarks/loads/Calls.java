package dev.weir.benchmarks.loads;

import com.netflix.concurrency.limits.Limiter;
import com.netflix.concurrency.limits.limit.FixedLimit;
import com.netflix.concurrency.limits.limiter.BlockingLimiter;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import dev.weir.ManagedExecutor;
import io.github.resilience4j.bulkhead.Bulkhead;
import io.github.resilience4j.bulkhead.BulkheadConfig;
import java.time.Duration;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;
import org.slf4j.MDC;
import org.springframework.util.ConcurrencyThrottleSupport;

/** Calls under a limit, on their own thread. Every guard makes a caller wait, and refuses none. */
@State(Scope.Benchmark)
public class Calls {

    @Param("WEIR")
    Pool pool;

    /** The permits. */
    @Param("8")
    int threads;

    // As in Fixture.
    @Param("0")
    int work;

    @Param("0")
    int sleepMillis;

    @Param("false")
    boolean mdc;

    private Supplier<Integer> guarded;

    @Setup
    public void open() throws Exception {
        guarded = switch (pool) {
            case BULKHEAD -> bulkhead();
            case SIMPLE_LIMITER -> limiter();
            case CONCURRENCY_LIMIT -> new Throttle();
            default -> {
                var weir = (ManagedExecutor) pool.open(threads, 1000);
                yield () -> weir.call(this::body);
            }
        };
        MDC.clear(); // Starts SLF4J before the callers race to.
    }

    @Benchmark
    public Integer call(Caller caller) {
        return guarded.get();
    }

    private Integer body() {
        if (work > 0) {
            Blackhole.consumeCPU(work);
        }
        if (sleepMillis > 0) {
            Fixture.sleepUntil(System.nanoTime() + sleepMillis * 1_000_000L);
        }
        return 1;
    }

    private Supplier<Integer> bulkhead() {
        var config = BulkheadConfig.custom()
                .maxConcurrentCalls(threads)
                .maxWaitDuration(Duration.ofSeconds(30))
                .build();
        return Bulkhead.decorateSupplier(Bulkhead.of("bench", config), this::body);
    }

    private Supplier<Integer> limiter() {
        Limiter<Void> limiter = BlockingLimiter.wrap(
                SimpleLimiter.newBuilder().limit(FixedLimit.of(threads)).<Void>build());
        return () -> {
            Limiter.Listener permit = limiter.acquire(null).orElseThrow();
            try {
                return body();
            } finally {
                permit.onSuccess();
            }
        };
    }

    /** What {@code @ConcurrencyLimit} does behind its proxy. */
    private final class Throttle extends ConcurrencyThrottleSupport implements Supplier<Integer> {

        private static final long serialVersionUID = 1L;

        Throttle() {
            setConcurrencyLimit(threads);
        }

        @Override
        public Integer get() {
            beforeAccess();
            try {
                return body();
            } finally {
                afterAccess();
            }
        }
    }

    /** One of JMH's threads. */
    @State(Scope.Thread)
    public static class Caller {

        @Setup
        public void fillMdc(Calls shared) {
            if (shared.mdc) {
                MDC.put("tenant", "a");
                MDC.put("requestId", "1");
            }
        }
    }
}
