package dev.weir;

import static dev.weir.testing.Pools.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Pools;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A healthy pool at full load, watched for some seconds. */
@Tag("slow")
class BusyPoolTest {

    @RegisterExtension
    final Pools pools = new Pools();

    private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

    private final List<Finding> findings = new CopyOnWriteArrayList<>();

    /** Keeps every worker busy and the queue occupied, until the pool has seen enough to describe its load. */
    private Diagnosis.Sizing keepBusy(ManagedExecutor pool, Runnable task) {
        pool.addFindingListener(findings::add);
        assertThat(pool.diagnose().sizing()).isNull();
        var stop = new AtomicBoolean();
        Runnable again = new Runnable() {
            @Override
            public void run() {
                if (!stop.get()) {
                    pool.execute(this); // First, so that each worker has a child in the queue, as in a starved pool.
                    task.run();
                }
            }
        };
        for (int i = 0; i < 2 * pool.settings().maxSize(); i++) {
            pool.execute(again);
        }
        eventually(() -> pool.diagnose().sizing() != null);
        Diagnosis.Sizing sizing = pool.diagnose().sizing();
        stop.set(true);
        return sizing;
    }

    @Test
    void blockingTasksRaiseNothingAndKeepAllThreadsBusy() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(8).downAfterStall(Duration.ofSeconds(2)));

        Diagnosis.Sizing sizing = keepBusy(pool, () -> LockSupport.parkNanos(MILLISECONDS.toNanos(20)));

        assertThat(findings).isEmpty();
        assertThat(sizing.busyThreads()).as(sizing.arithmetic()).isBetween(6.0, 10.0);
    }

    @Test
    void computingTasksRaiseNothing() {
        ManagedExecutor pool =
                pools.pool(builder -> builder.maxSize(4 * PROCESSORS).downAfterStall(Duration.ofSeconds(2)));

        keepBusy(
                pool,
                () -> assertThat(BigInteger.valueOf(7).pow(40_000).signum()).isOne());

        assertThat(findings).isEmpty();
    }

    @Test
    void aPoolBehindAConnectionPoolIsToldWhereItsThreadsWait() {
        var connections = new Semaphore(2, true);
        Diagnosis.Sizing sizing = keepBusy(pools.pool(builder -> builder.maxSize(19)), () -> {
            borrow(connections);
            LockSupport.parkNanos(MILLISECONDS.toNanos(20));
            connections.release();
        });

        assertThat(sizing.waitsAt().getMethodName()).isEqualTo("borrow");
    }

    private static void borrow(Semaphore connections) {
        connections.acquireUninterruptibly();
    }
}
