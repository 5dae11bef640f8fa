package dev.weir.contract;

import static dev.weir.testing.Pools.atRest;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Growth;
import dev.weir.ManagedExecutor;
import dev.weir.PoolSnapshot;
import dev.weir.testing.Caller;
import dev.weir.testing.Effort;
import dev.weir.testing.Gate;
import dev.weir.testing.Kind;
import dev.weir.testing.Pools;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every kind of pool that takes calls limits them and its tasks together, as one semaphore around both would. */
class CallContractTest {

    @RegisterExtension
    final Pools pools = new Pools();

    @AutoClose("shutdownNow")
    final ExecutorService callers = Executors.newCachedThreadPool();

    static Stream<Arguments> pools() {
        return Kind.available().stream()
                .filter(kind -> kind != Kind.WORK_STEALING)
                .flatMap(kind -> Stream.of(Arguments.of(kind, false), Arguments.of(kind, true)));
    }

    private ManagedExecutor pool(Kind kind, boolean grouped, int size) {
        ManagedExecutor pool = pools.pool(builder -> {
            kind.applyTo(builder).maxSize(size).queueCapacity(1000).blockTimeout(Duration.ofHours(1));
            if (kind == Kind.QUEUE_FIRST) {
                builder.coreSize(1).growth(Growth.QUEUE_FIRST);
            }
        });
        return grouped ? pool.group("tenant") : pool;
    }

    @ParameterizedTest
    @MethodSource("pools")
    void aTaskWaitsForACallsPermitAndACallForATasks(Kind kind, boolean grouped) {
        ManagedExecutor pool = pool(kind, grouped, 1);
        Gate firstCall = Caller.occupy(pools, pool, 1);
        Gate task = pools.gate();
        pool.execute(task);
        var secondCall = Caller.queue(pool, () -> "ran");

        assertThat(pool.snapshot().queue().size()).isEqualTo(2);
        firstCall.open();
        task.awaitArrivals(1);
        assertThat(secondCall.isDone()).isFalse();
        task.open();
        assertThat(secondCall.result()).isEqualTo("ran");
    }

    @ParameterizedTest
    @MethodSource("pools")
    void aDrawnMixOfCallsAndTasksAllRunsAndNeverPassesTheLimit(Kind kind, boolean grouped) throws Exception {
        var random = new SplittableRandom(Long.getLong("seed", 1) + kind.name().hashCode());
        for (int round = 0; round < Effort.times(2); round++) {
            int size = random.nextInt(1, 7);
            ManagedExecutor pool = pool(kind, grouped, size);
            var oracle = new Semaphore(size);
            var withinLimit = new AtomicInteger();
            Callable<Integer> work = () -> {
                if (oracle.tryAcquire()) {
                    Thread.yield();
                    oracle.release();
                    withinLimit.incrementAndGet();
                }
                return 1;
            };
            List<Future<?>> clients = new ArrayList<>();
            for (int client = random.nextInt(2, 12); client > 0; client--) {
                SplittableRandom own = random.split();
                double calls = own.nextDouble();
                clients.add(callers.submit(() -> {
                    for (int i = 0; i < 50; i++) {
                        int one = own.nextDouble() < calls
                                ? pool.call(work::call)
                                : pool.submit(work).get();
                        assertThat(one).isOne();
                    }
                    return null;
                }));
            }

            assertThat(clients).allSatisfy(client -> assertThat(client).succeedsWithin(Duration.ofSeconds(20)));
            PoolSnapshot.Tasks tasks = atRest(pool);
            assertThat(withinLimit).hasValue(50 * clients.size());
            assertThat(tasks.succeeded()).isEqualTo(withinLimit.get());
        }
    }
}
