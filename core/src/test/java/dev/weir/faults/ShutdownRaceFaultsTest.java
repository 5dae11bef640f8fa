package dev.weir.faults;

import static dev.weir.testing.Pools.eventually;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.ManagedExecutor;
import dev.weir.ManagedScheduledExecutor;
import dev.weir.Outcome;
import dev.weir.PoolSnapshot;
import dev.weir.RejectionPolicy;
import dev.weir.testing.Effort;
import dev.weir.testing.Kind;
import dev.weir.testing.Pools;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A task that races shutdown is run, rejected or handed back: one of these, once. */
@Timeout(300)
class ShutdownRaceFaultsTest {

    @RegisterExtension
    final Pools pools = new Pools();

    @ParameterizedTest
    @MethodSource(Kind.ALL)
    void everyAcceptedTaskRunsDespiteShutdown(Kind kind) throws Exception {
        for (int round = 0; round < Effort.times(20); round++) {
            race(kind, pool -> {
                pool.shutdown();
                return List.of();
            });
        }
    }

    @ParameterizedTest
    @MethodSource(Kind.ALL)
    void everyAcceptedTaskRunsOrIsListedByShutdownNow(Kind kind) throws Exception {
        for (int round = 0; round < Effort.times(20); round++) {
            race(kind, ManagedExecutor::shutdownNow);
        }
    }

    private void race(Kind kind, Function<ManagedExecutor, List<Runnable>> stop) throws Exception {
        ManagedExecutor pool =
                pools.pool(builder -> kind.applyTo(builder).maxSize(2).queueCapacity(1_000_000));
        var runs = new LongAdder();
        Queue<Future<?>> futures = new ConcurrentLinkedQueue<>();
        var accepted = new LongAdder();
        var underWay = new CountDownLatch(1);
        Runnable task = runs::increment;
        List<Runnable> ways = List.of(
                () -> pool.execute(task),
                () -> futures.add(pool.submit(task)),
                () -> futures.add(pool.runAsync(task)),
                () -> futures.add(CompletableFuture.runAsync(task, pool)),
                () -> futures.add(pool.serial("key").submit(task)));

        var submitter = Races.beside(() -> assertThatExceptionOfType(RejectedExecutionException.class)
                .isThrownBy(() -> {
                    underWay.countDown();
                    while (true) {
                        ways.get(ThreadLocalRandom.current().nextInt(ways.size()))
                                .run();
                        accepted.increment();
                    }
                }));
        underWay.await();
        Races.jitter(500);
        int listed = stop.apply(pool).size();
        submitter.get();

        assertThat(pool.awaitTermination(20, SECONDS)).as("%s terminates", pool).isTrue();
        assertThat(runs.sum() + listed).isEqualTo(accepted.sum());
        eventually(() -> futures.stream().allMatch(Future::isDone));
        PoolSnapshot.Tasks tasks = pool.snapshot().tasks();
        assertThat(tasks.succeeded()).isEqualTo(runs.sum());
        assertThat(tasks.count(Outcome.ABANDONED)).isEqualTo(listed);
        assertThat(tasks.rejected()).isOne();
    }

    @Test
    void thePoolIsNotTerminatedUntilShutdownNowHasFailedEveryFuture() {
        var seenTerminated = new CompletableFuture<Boolean>();
        var self = new CompletableFuture<ManagedExecutor>();
        // A decorator runs just before the future is failed, which is the last moment at which to look.
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1).contextPropagator(task -> () -> {
            if (self.isDone()) {
                Pools.eventually(() -> self.join().snapshot().threads().size() == 0);
                seenTerminated.complete(self.join().isTerminated());
            }
            task.run();
        }));
        pools.occupy(pool, 1);
        self.complete(pool);
        var abandoned = pool.runAsync(() -> {});

        pool.shutdownNow();

        assertThat(abandoned).isCompletedExceptionally();
        assertThat(seenTerminated.join()).isFalse();
        Pools.eventually(pool::isTerminated);
    }

    @Test
    void aTaskScheduledAsThePoolIsStoppedDoesNotKeepItAlive() throws Exception {
        for (int round = 0; round < Effort.times(50); round++) {
            ManagedScheduledExecutor pool =
                    pools.scheduled(builder -> builder.maxSize(1).queueCapacity(1_000_000));
            Queue<Future<?>> futures = new ConcurrentLinkedQueue<>();
            var underWay = new CountDownLatch(1);
            var submitter = Races.beside(() -> assertThatExceptionOfType(RejectedExecutionException.class)
                    .isThrownBy(() -> {
                        while (true) {
                            futures.add(pool.schedule(() -> {}, 1, DAYS));
                            underWay.countDown();
                        }
                    }));
            underWay.await();
            pool.shutdownNow();
            submitter.get();
            assertThat(pool.awaitTermination(20, SECONDS))
                    .as("%s terminates", pool)
                    .isTrue();
            assertThat(futures).allMatch(Future::isDone);
        }
    }

    @Test
    void aTaskThatJoinsAKeyAsThePoolIsStoppedIsNotLeftBehindIt() throws Exception {
        for (int round = 0; round < Effort.times(50); round++) {
            ManagedExecutor key =
                    pools.pool(builder -> builder.queueCapacity(1_000_000)).serial("key");
            var started = new CompletableFuture<Void>();
            var deaf = new CompletableFuture<Void>();
            key.execute(() -> {
                started.complete(null);
                deaf.join();
            });
            started.get();
            Queue<Future<?>> futures = new ConcurrentLinkedQueue<>();
            var submitter = Races.beside(() -> assertThatExceptionOfType(RejectedExecutionException.class)
                    .isThrownBy(() -> {
                        while (true) {
                            futures.add(key.submit(() -> {}));
                        }
                    }));
            Races.jitter(500);
            key.shutdownNow();
            submitter.get();
            boolean allEnded = futures.stream().allMatch(Future::isDone);
            deaf.complete(null);
            assertThat(allEnded).isTrue();
        }
    }

    @Test
    void aSubmitterThatIsBlockedAtShutdownIsRejected() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1)
                .queueCapacity(0)
                .rejectionPolicy(RejectionPolicy.BLOCK)
                .blockTimeout(Duration.ofDays(1)));
        pools.occupy(pool, 1);
        var thread = new CompletableFuture<Thread>();
        var submitter = Races.beside(() -> {
            thread.complete(Thread.currentThread());
            pool.execute(() -> {});
        });
        eventually(() -> thread.get().getState() == Thread.State.TIMED_WAITING);
        pool.shutdown();
        assertThatThrownBy(submitter::get).hasCauseInstanceOf(RejectedExecutionException.class);
    }
}
