package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.testing.Effort;
import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.RecursiveTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.extension.RegisterExtension;

class WorkStealingTest {

    @RegisterExtension
    final Pools pools = new Pools();

    private ManagedExecutor pool(int max) {
        return pools.pool(builder -> builder.type(PoolType.WORK_STEALING).maxSize(max));
    }

    /** Each round meets the free thread as it goes idle, which is when JDK 17's pool can overlook a submission. */
    @Test
    void aTaskIsNotLeftWaitingBesideABlockedOne() throws Exception {
        ManagedExecutor pool =
                pools.pool(builder -> builder.type(PoolType.WORK_STEALING).maxSize(2));
        pools.occupy(pool, 1);
        int rounds = Effort.times(20_000);
        for (int round = 0; round < rounds; round++) {
            pool.submit(() -> {}).get(20, TimeUnit.SECONDS);
            for (int spin = round % 64; spin > 0; spin--) {
                Thread.onSpinWait();
            }
        }
        assertThat(pool.snapshot().tasks().succeeded()).isEqualTo(rounds);
    }

    @Test
    void subtasksAndParallelStreamsStayInsideAndWithinTheMaximum() throws Exception {
        ManagedExecutor pool = pool(3);
        Set<String> threads = ConcurrentHashMap.newKeySet();

        pool.submit(() -> IntStream.range(0, 10_000)
                        .parallel()
                        .forEach(i -> threads.add(Thread.currentThread().getName())))
                .get();

        assertThat(pool.snapshot().threads().largest()).isBetween(1, 3);
        // Only now, since nested joins can block every thread for a moment, and a spare then starts.
        assertThat(pool.submit(() -> new Leaves(12, threads).invoke()).get()).isEqualTo(4096);

        assertThat(threads).allMatch(name -> name.startsWith("orders-"));
        assertThat(atRest(pool).submitted()).isEqualTo(2);
    }

    @Test
    void aThreadInheritsNothingFromTheSubmitter() {
        var login = new InheritableThreadLocal<String>();
        login.set("somebody");
        assertThat(pool(2).supplyAsync(login::get).join()).isNull();
    }

    @Test
    void aTaskCanSubmitToItsOwnPool() {
        ManagedExecutor pool = pool(2);
        assertThat(pool.supplyAsync(() -> pool.supplyAsync(() -> "inner").join())
                        .join())
                .isEqualTo("inner");
    }

    @Test
    @EnabledForJreRange(maxVersion = 18)
    void resizingIsRefusedWhereTheJdkCannot() {
        ManagedExecutor pool = pool(2);
        assertThatThrownBy(() -> pool.reconfigure(s -> s.maxSize(4))).hasMessageContaining("only on JDK 19 and later");
        assertThat(pool.reconfigure(s -> s.queueCapacity(5)).after().queueCapacity())
                .isEqualTo(5);
    }

    @Test
    @EnabledForJreRange(minVersion = 19)
    void resizingTakesEffectWhereTheJdkCan() {
        ManagedExecutor pool = pool(2);
        Gate gate = pools.occupy(pool, 2);
        IntStream.range(0, 3).forEach(i -> pool.execute(gate));
        pool.reconfigure(s -> s.maxSize(5));
        gate.awaitArrivals(3);
    }

    private static final class Leaves extends RecursiveTask<Integer> {
        private static final long serialVersionUID = 1L;
        private final int depth;
        private final transient Set<String> threads;

        Leaves(int depth, Set<String> threads) {
            this.depth = depth;
            this.threads = threads;
        }

        @Override
        protected Integer compute() {
            threads.add(Thread.currentThread().getName());
            if (depth == 0) {
                return 1;
            }
            ForkJoinTask<Integer> left = new Leaves(depth - 1, threads).fork();
            return new Leaves(depth - 1, threads).compute() + left.join();
        }
    }
}
