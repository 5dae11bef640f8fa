package dev.weir.faults;

import static dev.weir.testing.Pools.atRest;
import static dev.weir.testing.Pools.eventually;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Growth;
import dev.weir.ManagedExecutor;
import dev.weir.ManagedScheduledExecutor;
import dev.weir.PoolType;
import dev.weir.testing.Effort;
import dev.weir.testing.Kind;
import dev.weir.testing.Pools;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Workers leave when they should, and take no task with them. */
@Timeout(300)
class RetirementFaultsTest {

    @RegisterExtension
    final Pools pools = new Pools();

    private final List<Thread> workers = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @MethodSource(Kind.ALL)
    void aTaskQueuedAsTheLastWorkerLeavesRunsWithNoFurtherSubmission(Kind kind) throws InterruptedException {
        ManagedExecutor pool = pools.pool(builder -> {
            kind.applyTo(builder).maxSize(1);
            if (kind.keepsThreads()) {
                builder.coreSize(0).keepAlive(Duration.ZERO);
            }
        });
        var ran = new Semaphore(0);
        for (int round = 0; round < Effort.times(300); round++) {
            pool.execute(ran::release);
            assertThat(ran.tryAcquire(20, SECONDS)).as("round %d ran", round).isTrue();
            Races.jitter(50);
        }
    }

    @ParameterizedTest
    @EnumSource
    void afterASpikeThePoolShrinksToWhatALowRateNeeds(Growth growth) {
        ManagedExecutor pool = pools.pool(builder ->
                builder.growth(growth).coreSize(1).maxSize(32).queueCapacity(0).keepAlive(Duration.ofMillis(200)));
        pools.occupy(pool, 32).open();
        atRest(pool);

        // Were the workers to take turns, this would give each a task well within its keep-alive.
        eventually(() -> {
            pool.submit(() -> {}).get();
            return pool.snapshot().threads().size() <= 2;
        });
        eventually(() -> pool.snapshot().threads().size() == 1);
    }

    @Test
    void theThreadsOfRetiredWorkersEnd() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(8)
                .allowCoreThreadTimeout(true)
                .keepAlive(Duration.ofMillis(1))
                .threadFactory(this::worker));
        pools.occupy(pool, 8).open();
        eventually(() -> workers.stream().noneMatch(Thread::isAlive));
    }

    @Test
    void noThreadOfAnIdlePoolRunsAtAllEvenAfterAStrayInterrupt() {
        ManagedScheduledExecutor pool = (ManagedScheduledExecutor) pools.pool(
                "idle", builder -> builder.type(PoolType.SCHEDULED).maxSize(4).threadFactory(this::worker));
        pools.occupy(pool, 4).open();
        pool.schedule(() -> {}, 1, DAYS);
        List<Thread> threads = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> workers.contains(thread) || thread.getName().equals("weir-timer-idle"))
                .toList();
        assertThat(threads).hasSize(5).allSatisfy(Thread::interrupt);

        // The pause is longer than the timer's tick.
        var before = new AtomicLong(-1);
        Awaitility.await()
                .pollInterval(Duration.ofMillis(300))
                .atMost(Duration.ofSeconds(20))
                .until(() -> {
                    long used = threads.stream()
                            .mapToLong(RetirementFaultsTest::processorTime)
                            .sum();
                    return before.getAndSet(used) == used;
                });
    }

    @SuppressWarnings("deprecation") // Its replacement is not in JDK 17.
    private static long processorTime(Thread thread) {
        long nanos = ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId());
        assertThat(nanos).isPositive();
        return nanos;
    }

    private Thread worker(Runnable work) {
        var thread = new Thread(work);
        workers.add(thread);
        return thread;
    }
}
