package dev.weir.internal.deadlock;

import static dev.weir.testing.Pools.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import dev.weir.internal.worker.WorkerState;
import dev.weir.testing.Pools;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WaitGraphTest {

    @RegisterExtension
    final Pools pools = new Pools();

    /** With no queued task to rescue, the detector would fail the wait. */
    @Test
    void aQueuedTaskThatHasRunSinceIsStillListed() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1).deadlockRescue(false));
        var worker = new CompletableFuture<WorkerState>();
        var parent = pool.runAsync(() -> {
            worker.complete(WorkerState.current());
            pool.runAsync(() -> {}).join();
        });
        WorkerState waiter = worker.join();
        eventually(() -> waiter.currentWait() != null);
        WaitGraph graph = WaitGraph.ofStuck(waiter, waiter.currentWait());

        pool.reconfigure(settings -> settings.maxSize(2).coreSize(2));
        parent.join();

        assertThat(graph.queuedTasks().stream().flatMap(List::stream)).hasSize(1);
    }
}
