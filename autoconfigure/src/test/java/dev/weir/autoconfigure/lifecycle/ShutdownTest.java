package dev.weir.autoconfigure.lifecycle;

import static dev.weir.autoconfigure.Applications.await;
import static dev.weir.autoconfigure.Applications.eventually;
import static dev.weir.autoconfigure.Applications.occupy;
import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.withWeir;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.ManagedExecutor;
import dev.weir.Outcome;
import dev.weir.autoconfigure.Applications;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

@ExtendWith(OutputCaptureExtension.class)
class ShutdownTest {

    private static final String DRAINING = "Waiting up to";

    private final ApplicationContextRunner application = withWeir("pools.a.max-size=1", "pools.b.max-size=1");

    static class Database implements DisposableBean {

        volatile boolean open = true;

        @Override
        public void destroy() {
            open = false;
        }
    }

    @Test
    void queuedTasksFinishBeforeTheirBeansAreDestroyed(CapturedOutput output) {
        application
                .withBean(Database.class)
                .withBean(
                        "own",
                        ExecutorService.class,
                        () -> ManagedExecutor.builder("own").maxSize(1).build())
                .run(context -> {
                    Database database = context.getBean(Database.class);
                    List<ManagedExecutor> pools = List.of(pool(context, "a"), pool(context, "own"));
                    List<CountDownLatch> releases =
                            pools.stream().map(Applications::occupy).toList();
                    var sawItOpen = IntStream.range(0, 100)
                            .mapToObj(i -> pools.get(i % 2).supplyAsync(() -> database.open))
                            .toList();

                    closeWhile(context, output, () -> releases.forEach(CountDownLatch::countDown));

                    assertThat(sawItOpen).map(future -> future.getNow(false)).containsOnly(true);
                    assertThat(pools).allMatch(ManagedExecutor::isTerminated);
                    assertThat(database.open).isFalse();
                    assertThat(output).doesNotContain("WARN");
                });
    }

    @Test
    void aChainInFlightKeepsHoppingBetweenPools(CapturedOutput output) {
        application.run(context -> {
            List<ManagedExecutor> pools = List.of(pool(context, "a"), pool(context, "b"));
            CountDownLatch release = occupy(pools.get(1));
            CompletableFuture<Integer> hops = pools.get(1).supplyAsync(() -> 0);
            for (int i = 0; i < 20_000; i++) {
                hops = hops.thenApplyAsync(count -> count + 1, pools.get(i % 2));
            }

            closeWhile(context, output, release::countDown);

            assertThat(hops).isCompletedWithValue(20_000);
        });
    }

    @Test
    void atTheDeadlineRunningTasksAreInterruptedAndQueuedFuturesFail(CapturedOutput output) {
        application.withPropertyValues("weir.shutdown-timeout=50ms").run(context -> {
            ManagedExecutor pool = pool(context, "a");
            var started = new CountDownLatch(1);
            Future<?> running = pool.submit(() -> {
                started.countDown();
                return new CompletableFuture<>().get();
            });
            await(started);
            var queued = IntStream.range(0, 3)
                    .mapToObj(i -> pool.supplyAsync(() -> i))
                    .toList();

            context.close();

            assertThatThrownBy(() -> running.get(10, SECONDS)).hasCauseInstanceOf(InterruptedException.class);
            assertThat(queued)
                    .allSatisfy(future -> assertThatThrownBy(() -> future.getNow(0))
                            .hasCauseInstanceOf(RejectedExecutionException.class));
            assertThat(output.getAll())
                    .containsOnlyOnce(
                            "Pool 'a' stopped at the weir.shutdown-timeout of 50ms: 0 finished while draining, 1 interrupted, 3 abandoned, 0 still running")
                    .doesNotContain("Pool 'b' stopped");
        });
    }

    @Test
    void aTaskThatIgnoresInterruptsDoesNotHoldUpTheClose(CapturedOutput output) {
        var stuck = new Semaphore(0);
        application
                .withPropertyValues("weir.shutdown-timeout=0")
                .withBean(
                        "own",
                        ExecutorService.class,
                        () -> ManagedExecutor.builder("own").build())
                .run(context -> {
                    pool(context, "own").execute(stuck::acquireUninterruptibly);
                    eventually(stuck::hasQueuedThreads);
                    try {
                        assertThat(CompletableFuture.runAsync(context::close)).succeedsWithin(10, SECONDS);
                    } finally {
                        stuck.release();
                    }
                    assertThat(output).containsPattern("Pool 'own' stopped .* 1 still running");
                });
    }

    @Test
    void periodicTasksStopAndDistantOnesAreAbandonedAloud(CapturedOutput output) {
        withWeir("pools.jobs.type=scheduled").run(context -> {
            var scheduler = context.getBean("jobs", TaskScheduler.class);
            var periodic = List.of(
                    scheduler.scheduleAtFixedRate(() -> {}, Duration.ofMillis(1)),
                    scheduler.schedule(() -> {}, history -> Instant.now().plusMillis(1)));
            Future<?> soon = scheduler.schedule(() -> {}, Instant.now().plusMillis(100));
            ScheduledFuture<?> distant =
                    scheduler.schedule(() -> {}, Instant.now().plusSeconds(3600));

            context.close();

            assertThat(periodic).allMatch(Future::isCancelled);
            assertThat(soon).succeedsWithin(Duration.ZERO);
            assertThatThrownBy(() -> distant.get(0, SECONDS)).hasCauseInstanceOf(RejectedExecutionException.class);
            assertThat(output)
                    .containsPattern("Pool 'jobs' stopped: .* 1 abandoned")
                    .doesNotContain("shutdown-timeout");
        });
    }

    @Test
    void aTaskThatSchedulesItselfAgainDoesNotHoldUpTheClose(CapturedOutput output) {
        withWeir("pools.jobs.type=scheduled").run(context -> {
            var scheduler = context.getBean("jobs", TaskScheduler.class);
            var runs = new AtomicInteger();
            scheduler.schedule(
                    new Runnable() {
                        @Override
                        public void run() {
                            scheduler.schedule(this, Instant.now().plusSeconds(1));
                            runs.incrementAndGet();
                        }
                    },
                    Instant.now());
            eventually(() -> runs.get() > 0);
            ManagedExecutor pool = pool(context, "jobs");

            assertThat(CompletableFuture.runAsync(context::close)).succeedsWithin(10, SECONDS);

            assertThat(pool.snapshot().tasks().count(Outcome.ABANDONED)).isOne();
            assertThat(output).containsPattern("Pool 'jobs' stopped: .* 1 abandoned");
        });
    }

    @Test
    void aTaskOnBootsExecutorCanStillSubmitWhileThatStops() {
        var closing = new CountDownLatch(1);
        application
                .withInitializer(context -> context.addApplicationListener(event -> {
                    if (event instanceof ContextClosedEvent) {
                        closing.countDown();
                    }
                }))
                .run(context -> {
                    ManagedExecutor pool = pool(context, "a");
                    var boots = context.getBean("applicationTaskExecutor", ThreadPoolTaskExecutor.class);
                    var started = new CountDownLatch(1);
                    Future<String> result = boots.submit(() -> {
                        started.countDown();
                        await(closing);
                        eventually(() -> !boots.isRunning());
                        return pool.supplyAsync(() -> "accepted").get();
                    });
                    await(started);

                    context.close();

                    assertThat(result.get(10, SECONDS)).isEqualTo("accepted");
                });
    }

    @Test
    void aStoppedOrPausedContextKeepsItsPoolsUntilItCloses() {
        application.run(context -> {
            ManagedExecutor pool = pool(context, "a");
            context.pause();
            context.restart();
            context.stop();
            assertThat(pool.supplyAsync(() -> 1).get()).isOne();

            context.close();
            assertThat(pool.isTerminated()).isTrue();
        });
    }

    private static void closeWhile(ConfigurableApplicationContext context, CapturedOutput output, Runnable duringDrain)
            throws Exception {
        var closed = CompletableFuture.runAsync(context::close);
        eventually(() -> output.getAll().contains(DRAINING));
        duringDrain.run();
        closed.get(15, SECONDS);
    }
}
