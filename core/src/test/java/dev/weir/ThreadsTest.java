package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static dev.weir.testing.Pools.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ThreadsTest {

    @RegisterExtension
    final Pools pools = new Pools();

    private static final Duration BRIEF = Duration.ofMillis(10);

    @Test
    void workersAreNamedAndInheritNothingFromTheSubmitter() throws Exception {
        var inherited = new InheritableThreadLocal<String>();
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1));
        var seen = new CompletableFuture<List<Object>>();
        var submitter = new Thread(() -> {
            inherited.set("login");
            pool.execute(() -> {
                Thread worker = Thread.currentThread();
                seen.complete(List.of(
                        worker.getName(),
                        worker.isDaemon(),
                        worker.getContextClassLoader(),
                        String.valueOf(inherited.get())));
            });
        });
        submitter.setDaemon(true);
        submitter.setContextClassLoader(new URLClassLoader(new URL[0]));
        submitter.start();

        assertThat(seen.get())
                .containsExactly("orders-1", false, Thread.currentThread().getContextClassLoader(), "null");
    }

    @Test
    void threadsStartOnDemandUnlessPrestarted() {
        assertThat(pools.pool(builder -> builder.coreSize(3))
                        .snapshot()
                        .threads()
                        .size())
                .isZero();
        assertThat(pools.pool(builder -> builder.coreSize(3).maxSize(5).prestart(true))
                        .snapshot()
                        .threads()
                        .size())
                .isEqualTo(3);
    }

    @Test
    void threadsAboveCoreEndAfterTheKeepAliveAndCoreThreadsOnlyIfAllowed() {
        ManagedExecutor pool = pools.pool(
                builder -> builder.coreSize(2).maxSize(6).queueCapacity(0).keepAlive(BRIEF));
        pools.occupy(pool, 6).open();
        eventually(() -> pool.snapshot().threads().size() == 2);

        pool.reconfigure(s -> s.allowCoreThreadTimeout(true));

        eventually(() -> pool.snapshot().threads().size() == 0);
        assertThat(pool.supplyAsync(() -> "again").join()).isEqualTo("again");
    }

    @Test
    void theFixedRecipeKeepsItsThreads() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(3).keepAlive(Duration.ZERO));
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        for (int i = 0; i < 200; i++) {
            pool.runAsync(() -> threads.add(Thread.currentThread())).join();
        }
        assertThat(threads).hasSizeLessThanOrEqualTo(3);
        assertThat(pool.snapshot().threads().size()).isEqualTo(3);
    }

    @Test
    void theSingleRecipeKeepsTheOrderOfSubmission() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1).rejectionPolicy(RejectionPolicy.BLOCK));
        List<Integer> order = new ArrayList<>();
        IntStream.range(0, 20_000).forEach(i -> pool.execute(() -> order.add(i)));
        atRest(pool);
        assertThat(order).hasSize(20_000).isSorted();
    }

    @Test
    void theCachedRecipeReusesThenGrowsThenQueuesThenShrinksToNothing() {
        ManagedExecutor pool =
                pools.pool(builder -> builder.coreSize(0).maxSize(4).growth(Growth.THREADS_FIRST));
        for (int i = 0; i < 100; i++) {
            pool.runAsync(() -> {}).join();
        }
        assertThat(pool.snapshot().threads().largest()).isEqualTo(1);

        Gate gate = pools.occupy(pool, 4);
        pool.execute(gate);
        assertThat(pool.snapshot().queue().size()).isEqualTo(1);

        pool.reconfigure(s -> s.keepAlive(BRIEF));
        gate.open();
        eventually(() -> pool.snapshot().threads().size() == 0);
    }

    @Test
    void aTerminatedPoolLeavesNoThreadBehind() {
        ManagedExecutor pool = pools.pool("ephemeral", builder -> builder.maxSize(2));
        pool.runAsync(() -> {}).join();
        pool.shutdown();
        eventually(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().contains("ephemeral")));
    }
}
