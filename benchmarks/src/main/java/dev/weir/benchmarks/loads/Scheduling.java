package dev.weir.benchmarks.loads;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Timers on a pool that already holds {@code size} of them, due at random in one to two hours. */
@State(Scope.Benchmark)
public class Scheduling {

    private static final int TIMERS = 2500;
    private static final long FIRST_DUE_NANOS = 20_000_000;
    private static final long GAP_NANOS = 200_000;

    @Param("99")
    int percentile;

    private ScheduledExecutorService scheduler;

    @Setup
    public void fill(Fixture fixture) {
        scheduler = (ScheduledExecutorService) fixture.executor;
        for (int i = 0; i < fixture.size; i++) {
            scheduleFarOff();
        }
    }

    @Benchmark
    public boolean scheduleAndCancel() {
        return scheduleFarOff().cancel(false);
    }

    /** A percentile of how late a timer fires, in microseconds. */
    @Benchmark
    public void lateness(Figure micros) throws InterruptedException {
        long[] late = new long[TIMERS];
        var fired = new CountDownLatch(TIMERS);
        long first = System.nanoTime() + FIRST_DUE_NANOS;
        for (int i = 0; i < TIMERS; i++) {
            int timer = i;
            long due = first + i * GAP_NANOS;
            Runnable record = () -> {
                late[timer] = System.nanoTime() - due;
                fired.countDown();
            };
            scheduler.schedule(record, due - System.nanoTime(), NANOSECONDS);
        }
        fired.await();
        Arrays.sort(late);
        micros.add(late[TIMERS * percentile / 100] / 1e3);
    }

    private Future<?> scheduleFarOff() {
        return scheduler.schedule(() -> {}, ThreadLocalRandom.current().nextLong(3_600_000, 7_200_000), MILLISECONDS);
    }
}
