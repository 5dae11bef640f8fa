package dev.weir.autoconfigure.lifecycle;

import static dev.weir.autoconfigure.Applications.await;
import static dev.weir.autoconfigure.Applications.eventually;
import static dev.weir.autoconfigure.Applications.occupy;
import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.withWeir;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.ManagedExecutor;
import dev.weir.Outcome;
import dev.weir.autoconfigure.Applications;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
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
    void periodicTasksStopAndDistantOnesAreNamedInOneLineAtInfo(CapturedOutput output) {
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
            assertThat(output.getAll())
                    .containsOnlyOnce("abandoned")
                    .containsPattern("INFO.* not yet due: 1 of 'ShutdownTest")
                    .doesNotContain("WARN", "ERROR");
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
            assertThat(output).contains("not yet due: 1 of");
        });
    }

    @Test
    void aRunningTaskGetsTheRetriesThatItWaitsFor(CapturedOutput output) {
        application.withPropertyValues("weir.pools.jobs.type=scheduled").run(context -> {
            var timers = context.getBean("jobs", ScheduledExecutorService.class);
            ManagedExecutor attempts = pool(context, "b");
            var draining = new CountDownLatch(1);
            var order = pool(context, "a").supplyAsync(() -> {
                await(draining);
                var result = new CompletableFuture<String>();
                retry(5, timers, attempts, () -> result.complete("saved"));
                return result.join();
            });

            closeWhile(context, output, draining::countDown);

            assertThat(order).isCompletedWithValue("saved");
            assertThat(output).doesNotContain("WARN", "ERROR", "abandoned");
        });
    }

    private static void retry(int times, ScheduledExecutorService timers, Executor attempts, Runnable last) {
        Runnable attempt = times == 1 ? last : () -> retry(times - 1, timers, attempts, last);
        timers.schedule(() -> attempts.execute(attempt), 20, MILLISECONDS);
    }

    @Test
    void aRunningTaskCanPollWithAPeriodicTask(CapturedOutput output) {
        application.withPropertyValues("weir.pools.jobs.type=scheduled").run(context -> {
            var scheduler = context.getBean("jobs", TaskScheduler.class);
            var draining = new CountDownLatch(1);
            var polls = new CountDownLatch(3);
            var order = pool(context, "a").runAsync(() -> {
                await(draining);
                scheduler.scheduleWithFixedDelay(polls::countDown, Duration.ofMillis(10));
                await(polls);
            });

            closeWhile(context, output, draining::countDown);

            assertThat(order).isCompleted();
        });
    }

    /** Each run ends only once the next has begun, so the pools are never idle. */
    @Test
    void timersWhoseWorkOverlapsDoNotHoldUpTheClose(CapturedOutput output) {
        withWeir("pools.a.max-size=1", "pools.work.max-size=4", "pools.jobs.type=scheduled")
                .run(context -> {
                    var timers = context.getBean("jobs", ScheduledExecutorService.class);
                    ManagedExecutor work = pool(context, "work");
                    var runs = new AtomicInteger();
                    Runnable relay = new Runnable() {
                        @Override
                        public void run() {
                            int own = runs.incrementAndGet();
                            Future<?> next = timers.schedule(() -> work.execute(this), 1, MILLISECONDS);
                            eventually(() -> runs.get() > own || hasFailed(next));
                        }
                    };
                    CountDownLatch release = occupy(pool(context, "a"));
                    work.execute(relay);

                    closeWhile(context, output, () -> {
                        int before = runs.get();
                        eventually(() -> runs.get() > before + 3);
                        release.countDown();
                    });

                    assertThat(output).doesNotContain("WARN", "ERROR");
                });
    }

    private static boolean hasFailed(Future<?> future) {
        return future.isDone() && catchThrowable(future::get) != null;
    }

    @Test
    void aBeanThatIsBeingDestroyedCanWaitForATimer() {
        var answer = new CompletableFuture<String>();
        withWeir("pools.jobs.type=scheduled").run(context -> {
            var timers = context.getBean("jobs", ScheduledExecutorService.class);
            ((DefaultListableBeanFactory) context.getBeanFactory())
                    .registerDisposableBean(
                            "client",
                            () -> answer.complete(timers.schedule(() -> "sent", 20, MILLISECONDS)
                                    .get()));
        });

        assertThat(answer).isCompletedWithValue("sent");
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
