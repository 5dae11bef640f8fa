package dev.weir.faults;

import static dev.weir.testing.Pools.atRest;
import static dev.weir.testing.Pools.eventually;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import dev.weir.ManagedScheduledExecutor;
import dev.weir.Outcome;
import dev.weir.RejectionPolicy;
import dev.weir.testing.Effort;
import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** However tasks end, the pool keeps nothing of them. An effort of 200 makes it ten million of each outcome. */
@Timeout(value = 20, unit = MINUTES)
@Tag("slow")
class RetentionFaultsTest {

    private static final int TASKS = Effort.times(50_000);
    private static final int BATCH = 500;

    /** Less than the smallest objects would take, if one were kept for each task. */
    private static final long SLACK = 512 * 1024;

    @RegisterExtension
    final Pools pools = new Pools();

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "TIMED_OUT")
    void theHeapIsFlat(Outcome outcome) {
        assertFlat(outcome, TASKS);
    }

    /** Each of these holds a thread until the timer comes round, so there are fewer, and the payloads are heavier. */
    @Test
    void theHeapIsFlatOverTimeOuts() {
        assertFlat(Outcome.TIMED_OUT, TASKS / 50);
    }

    @Test
    void aStuckKeyKeepsNothingOfTheTasksCancelledBehindIt() {
        ManagedExecutor key = pools.pool(builder -> {}).serial("key");
        pools.occupy(key, 1);
        key.execute(() -> {});
        long before = heapInUse();

        IntStream.range(0, TASKS).forEach(i -> key.submit(() -> {}).cancel(false));

        assertThat(heapInUse() - before).isLessThan(SLACK);
    }

    @Test
    void timersThatAreCancelledLongAfterTheyWereSetAreLetGo() {
        int timers = 100_000;
        ManagedScheduledExecutor pool = pools.scheduled(builder -> builder.queueCapacity(timers + 1));
        pool.schedule(() -> {}, 1, HOURS); // Stays at the top of the heap, ahead of all the others.
        long before = heapInUse();

        IntStream.range(0, timers)
                .mapToObj(i -> pool.schedule(() -> {}, 1, DAYS))
                .toList()
                .forEach(timer -> timer.cancel(false));

        eventually(() -> heapInUse() - before < SLACK);
    }

    @Test
    void aCancelledPeriodicTaskKeepsNothingOfItsAction() {
        ManagedScheduledExecutor pool = pools.scheduled(builder -> {});
        pool.schedule(() -> {}, 1, HOURS);
        long before = heapInUse();

        for (int i = 0; i < 100; i++) {
            var payload = new byte[100_000];
            pool.scheduleAtFixedRate(() -> payload[0]++, 1, 1, DAYS).cancel(false);
        }

        assertThat(heapInUse() - before).isLessThan(SLACK);
    }

    private void assertFlat(Outcome outcome, int tasks) {
        ManagedScheduledExecutor pool = poolThatGives(outcome);
        produce(pool, outcome, BATCH);
        long before = heapInUse();
        long counted = pool.snapshot().tasks().count(outcome);

        produce(pool, outcome, tasks);

        assertThat(pool.snapshot().tasks().count(outcome) - counted).isEqualTo(tasks);
        eventually(() -> heapInUse() - before < SLACK); // The timer leaves the logging of its drops to another thread.
    }

    private ManagedScheduledExecutor poolThatGives(Outcome outcome) {
        ManagedScheduledExecutor pool =
                pools.scheduled(builder -> builder.maxSize(1).queueCapacity(BATCH));
        switch (outcome) {
            case SUCCEEDED, FAILED -> {}
            case CANCELLED -> {
                pools.occupy(pool, 1);
                pool.execute(() -> {}); // Stays at the head of the queue, ahead of all that come and go.
            }
            case REJECTED -> fill(pool, RejectionPolicy.ABORT);
            case DISCARDED -> fill(pool, RejectionPolicy.DISCARD);
            case EVICTED -> fill(pool, RejectionPolicy.DISCARD_OLDEST);
            case EXPIRED -> {
                pools.occupy(pool, 1);
                pool.reconfigure(settings -> settings.queueTimeout(Duration.ofNanos(1)));
            }
            case TIMED_OUT -> pool.reconfigure(settings -> settings.maxSize(32).runTimeout(Duration.ofNanos(1)));
            case ABANDONED -> pool.windDown(Duration.ZERO);
        }
        return pool;
    }

    private void fill(ManagedExecutor pool, RejectionPolicy policy) {
        pool.reconfigure(settings -> settings.queueCapacity(1).rejectionPolicy(policy));
        pools.occupy(pool, 1);
        pool.execute(() -> {});
    }

    /** Offers tasks until this many more have the outcome, and never so many at once that the pool fills by itself. */
    private void produce(ManagedScheduledExecutor pool, Outcome outcome, int tasks) {
        Gate never = pools.gate();
        long goal = pool.snapshot().tasks().count(outcome) + tasks;
        for (long left = tasks; left > 0; left = goal - pool.snapshot().tasks().count(outcome)) {
            List<Future<?>> pending = new ArrayList<>();
            for (int i = 0; i < Math.min(BATCH, left); i++) {
                var payload = new byte[outcome == Outcome.TIMED_OUT ? 4096 : 64];
                Callable<byte[]> task = () -> switch (outcome) {
                    case FAILED -> throw new IOException("payload of " + payload.length);
                    case TIMED_OUT -> never.pass(payload);
                    default -> payload;
                };
                try {
                    switch (outcome) {
                        case CANCELLED -> cancelEachKindOfWaitingTask(pool, task, i);
                        case ABANDONED -> pool.schedule(task, 1, DAYS);
                        case EVICTED -> pool.submit(task);
                        default -> pending.add(pool.submit(task));
                    }
                } catch (RejectedExecutionException e) {
                    // The queue-timeout also refuses work at submission.
                    assertThat(outcome).isIn(Outcome.REJECTED, Outcome.EXPIRED);
                }
            }
            pending.forEach(RetentionFaultsTest::awaitEnd);
            if (outcome == Outcome.TIMED_OUT) {
                atRest(pool);
            }
        }
    }

    private static void cancelEachKindOfWaitingTask(ManagedScheduledExecutor pool, Callable<?> task, int turn) {
        Future<?> future = switch (turn % 3) {
            case 0 -> pool.submit(task);
            case 1 -> pool.schedule(task, 1, DAYS);
            default -> pool.serial(new Object()).submit(task);
        };
        future.cancel(false);
    }

    private static void awaitEnd(Future<?> future) {
        while (!future.isDone()) {
            LockSupport.parkNanos(50_000);
        }
    }

    private static long heapInUse() {
        System.gc();
        // As the collection left it, without what any thread has allocated since.
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(area -> area.getType() == MemoryType.HEAP)
                .mapToLong(area -> area.getCollectionUsage().getUsed())
                .sum();
    }
}
