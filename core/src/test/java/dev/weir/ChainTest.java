package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A worker takes the stage that its task has made ready, unless that would hold up the stage or other work. */
class ChainTest {

    @RegisterExtension
    final Pools pools = new Pools();

    private static CompletableFuture<Void> start(ManagedExecutor pool, boolean jdkMade, Runnable task) {
        return jdkMade ? CompletableFuture.runAsync(task, pool) : pool.runAsync(task);
    }

    /** A tick of the timer may take a stage away from a worker that was preempted, so a few may move. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aChainStartsFewThreads(boolean jdkMade) {
        ManagedExecutor pool = pools.pool(builder -> builder.coreSize(50).maxSize(50));
        Gate gate = pools.gate();
        CompletableFuture<Void> last = start(pool, jdkMade, gate);
        for (int i = 0; i < 200; i++) {
            last = last.thenRunAsync(() -> {}, pool);
        }
        gate.open();
        last.join();
        assertThat(pool.snapshot().threads().largest()).isLessThan(25);
        assertThat(Pools.atRest(pool).succeeded()).isEqualTo(201);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStageDoesNotOvertakeAQueuedTask(boolean jdkMade) {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1));
        List<String> order = new CopyOnWriteArrayList<>();
        Gate gate = pools.gate();
        var stage = start(pool, jdkMade, gate).thenRunAsync(() -> order.add("stage"), pool);
        pool.execute(() -> order.add("queued"));
        gate.open();
        stage.join();
        assertThat(order).containsExactly("queued", "stage");
    }

    /** At a high rate a worker runs a key's tasks ahead of the queue, which must not extend to stages. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPoolOfOneThreadKeepsItsOrderAtAHighRate(boolean jdkMade) {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1).queueCapacity(1000));
        var queued = new AtomicInteger();
        var overtaken = new AtomicInteger();
        Gate gate = pools.gate();
        CompletableFuture<Void> last = start(pool, jdkMade, gate);
        for (int i = 0; i < 50_000; i++) {
            last = last.thenRunAsync(
                    () -> {
                        overtaken.addAndGet(queued.getAndIncrement());
                        pool.execute(queued::decrementAndGet);
                    },
                    pool);
        }
        gate.open();
        last.join();
        assertThat(overtaken).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPauseStopsAChain(boolean jdkMade) {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1));
        Gate gate = pools.gate();
        var stage = start(pool, jdkMade, gate).thenRunAsync(() -> {}, pool);
        gate.awaitArrivals(1);
        pool.reconfigure(settings -> settings.paused(true));
        gate.open();
        Pools.eventually(() -> pool.snapshot().queue().size() == 1);
        assertThat(stage).isNotDone();
        pool.reconfigure(settings -> settings.paused(false));
        stage.join();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOlderCallbackMayWaitForTheStage(boolean jdkMade) {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(2));
        Gate gate = pools.gate();
        var ran = new CountDownLatch(1);
        CompletableFuture<Void> source = start(pool, jdkMade, gate);
        var callback = source.thenRun(() -> await(ran));
        var stage = source.thenRunAsync(ran::countDown, pool);
        gate.open();
        CompletableFuture.allOf(callback, stage).join();
        assertThat(ran.getCount()).isZero();
    }

    @Test
    void anExecutorInFrontOfThePoolMayWaitForTheStage() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(2));
        Gate gate = pools.gate();
        var ran = new CountDownLatch(1);
        Executor waiting = task -> {
            pool.execute(task);
            await(ran);
        };
        var stage = CompletableFuture.runAsync(gate, pool).thenRunAsync(ran::countDown, waiting);
        gate.open();
        stage.join();
        assertThat(ran.getCount()).isZero();
    }

    private static void await(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
