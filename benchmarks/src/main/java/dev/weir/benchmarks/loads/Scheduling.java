package dev.weir.benchmarks.loads;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Timers on a pool that already holds {@code size} of them, due at random in one to two hours. */
@State(Scope.Benchmark)
public class Scheduling {

    private ScheduledExecutorService scheduler;
    private List<? extends Future<?>> pending;

    @Setup
    public void fill(Fixture fixture) {
        scheduler = (ScheduledExecutorService) fixture.executor;
        pending = Stream.generate(this::scheduleFarOff).limit(fixture.size).toList();
    }

    /** Takes the fixture so that JMH runs this before the pool closes, which would log each timer as abandoned. */
    @TearDown
    public void cancelPending(Fixture fixture) {
        pending.forEach(timer -> timer.cancel(false));
    }

    @Benchmark
    public boolean scheduleAndCancel() {
        return scheduleFarOff().cancel(false);
    }

    private Future<?> scheduleFarOff() {
        return scheduler.schedule(() -> {}, ThreadLocalRandom.current().nextLong(3_600_000, 7_200_000), MILLISECONDS);
    }
}
