package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.extension.RegisterExtension;

class VirtualThreadsTest {

    @RegisterExtension
    final Pools pools = new Pools();

    private ManagedExecutor pool(int max) {
        return pools.pool(builder -> builder.threads(ThreadKind.VIRTUAL).maxSize(max));
    }

    @Test
    @EnabledForJreRange(maxVersion = 20)
    void anOlderJdkGetsAClearError() {
        assertThatThrownBy(() -> pool(2)).hasMessageContaining("threads is virtual, but virtual threads need JDK 21");
    }

    @Test
    @EnabledForJreRange(minVersion = 21)
    void eachTaskHasAFreshVirtualThread() {
        ManagedExecutor pool = pool(2);
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        IntStream.range(0, 500).forEach(i -> pool.execute(() -> threads.add(Thread.currentThread())));
        atRest(pool);
        assertThat(threads).hasSize(500).allMatch(thread -> thread.toString().matches("VirtualThread.*orders-\\d+.*"));
    }

    @Test
    @EnabledForJreRange(minVersion = 21)
    void maxSizeIsALiveLimit() {
        ManagedExecutor pool = pool(2);
        Gate gate = pools.occupy(pool, 2);
        IntStream.range(0, 5).forEach(i -> pool.execute(gate));
        assertThat(pool.snapshot().queue().size()).isEqualTo(5);

        pool.reconfigure(s -> s.maxSize(6));

        gate.awaitArrivals(4);
        assertThat(pool.snapshot().queue().size()).isEqualTo(1);
    }

    @Test
    @EnabledForJreRange(minVersion = 21)
    void aHundredThousandTasksWaitAtOnce() {
        ManagedExecutor pool = pool(100_000);
        Gate gate = pools.occupy(pool, 100_000);
        assertThat(pool.snapshot().threads().active()).isEqualTo(100_000);
        gate.open();
        assertThat(atRest(pool).succeeded()).isEqualTo(100_000);
    }
}
