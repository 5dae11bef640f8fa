package dev.weir.faults;

import static dev.weir.testing.Pools.atRest;
import static dev.weir.testing.Pools.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.weir.ManagedExecutor;
import dev.weir.PoolSnapshot;
import dev.weir.RejectionPolicy;
import dev.weir.testing.Pools;
import java.lang.management.ManagementFactory;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A flood of refusals or failures is counted exactly, and costs little else. */
@Timeout(120)
class OverloadFaultsTest {

    private static final int SUBMITTERS = 4;
    private static final int EACH = 5_000;

    @RegisterExtension
    final Pools pools = new Pools();

    @ParameterizedTest
    @EnumSource(names = {"ABORT", "DISCARD", "DISCARD_OLDEST"})
    void aFloodOfRefusalsIsCountedExactlyAndLoggedInAFewLines(RejectionPolicy policy) {
        ManagedExecutor pool = fullPool(policy);
        var thrown = new LongAdder();
        flood(() -> thrown.add(isRejected(pool) ? 1 : 0));

        PoolSnapshot.Tasks tasks = pool.snapshot().tasks();
        assertThat(tasks.rejected()).isEqualTo(thrown.sum());
        assertThat(tasks.ended()).isEqualTo(SUBMITTERS * EACH);
        assertThat(tasks.submitted()).isEqualTo(SUBMITTERS * EACH + 2);
        eventually(() -> !pools.warnings().isEmpty());
        assertThat(pools.warnings()).hasSizeLessThan(10);
        long dropped = tasks.ended() - tasks.rejected();
        assertThat(pools.errors()).hasSizeBetween((int) Math.min(25, dropped), dropped == 0 ? 0 : 60);
    }

    @Test
    void aFloodOfFailuresIsCountedExactlyAndSummarised() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(2).queueCapacity(SUBMITTERS * EACH));
        flood(() -> pool.execute(() -> {
            throw new IllegalStateException();
        }));
        assertThat(atRest(pool).failed()).isEqualTo(SUBMITTERS * EACH);
        assertThat(pools.errors()).isNotEmpty().hasSizeLessThan(100);
    }

    /** Allocation stands in for time, which a busy machine would blur. A thread dump or a snapshot would show in it. */
    @Test
    void aRejectionAllocatesLittleMoreThanTheJdksDoes() {
        var jdk = new ThreadPoolExecutor(1, 1, 0, SECONDS, new SynchronousQueue<>());
        try {
            jdk.execute(pools.gate());
            assertThat(bytesForRejections(fullPool(RejectionPolicy.ABORT))).isLessThan(2 * bytesForRejections(jdk));
        } finally {
            jdk.shutdownNow();
        }
    }

    private static long bytesForRejections(Executor full) {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        assertThat(isRejected(full)).isTrue(); // The first one loads classes.
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 1000; i++) {
            isRejected(full);
        }
        return threads.getCurrentThreadAllocatedBytes() - before;
    }

    private ManagedExecutor fullPool(RejectionPolicy policy) {
        ManagedExecutor pool =
                pools.pool(builder -> builder.maxSize(1).queueCapacity(1).rejectionPolicy(policy));
        pools.occupy(pool, 1);
        pool.execute(() -> {});
        return pool;
    }

    private static boolean isRejected(Executor executor) {
        try {
            executor.execute(() -> {});
            return false;
        } catch (RejectedExecutionException e) {
            return true;
        }
    }

    private static void flood(Runnable submission) {
        Stream.generate(() -> Races.beside(() -> IntStream.range(0, EACH).forEach(i -> submission.run())))
                .limit(SUBMITTERS)
                .toList()
                .forEach(CompletableFuture::join);
    }
}
