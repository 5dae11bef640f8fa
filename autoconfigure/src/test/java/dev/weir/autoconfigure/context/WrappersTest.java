package dev.weir.autoconfigure.context;

import static dev.weir.autoconfigure.Applications.await;
import static dev.weir.autoconfigure.Applications.eventually;
import static dev.weir.autoconfigure.Applications.occupy;
import static dev.weir.autoconfigure.Applications.tasksAtRest;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import dev.weir.ManagedScheduledExecutor;
import dev.weir.Outcome;
import dev.weir.PoolBuilder;
import dev.weir.RejectionPolicy;
import dev.weir.TaskInfo;
import dev.weir.TaskListener;
import io.micrometer.context.ContextExecutorService;
import io.micrometer.context.ContextScheduledExecutorService;
import io.micrometer.context.ContextSnapshotFactory;
import io.micrometer.core.instrument.binder.jvm.ExecutorServiceMetrics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.MDC;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.security.concurrent.DelegatingSecurityContextExecutorService;
import org.springframework.security.concurrent.DelegatingSecurityContextScheduledExecutorService;

/** Behind Spring Security's and Micrometer's wrappers, the caller's future ends and the counts are true. */
@ParameterizedClass(name = "{0}, scheduled {1}")
@CsvSource({"SECURITY, false", "SECURITY, true", "MONITOR, false", "MONITOR, true", "CONTEXT, false", "CONTEXT, true"})
@ExtendWith({Users.class, OutputCaptureExtension.class})
class WrappersTest {

    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final ContextSnapshotFactory SNAPSHOTS =
            ContextSnapshotFactory.builder().build();

    enum Wrapper {
        SECURITY,
        MONITOR,
        CONTEXT;

        ExecutorService around(ExecutorService pool) {
            return switch (this) {
                case SECURITY -> new DelegatingSecurityContextExecutorService(pool);
                case MONITOR -> ExecutorServiceMetrics.monitor(new SimpleMeterRegistry(), pool, "wrapped");
                case CONTEXT -> ContextExecutorService.wrap(pool, SNAPSHOTS);
            };
        }

        ScheduledExecutorService aroundScheduled(ScheduledExecutorService pool) {
            return switch (this) {
                case SECURITY -> new DelegatingSecurityContextScheduledExecutorService(pool);
                case MONITOR -> ExecutorServiceMetrics.monitor(new SimpleMeterRegistry(), pool, "wrapped");
                case CONTEXT -> ContextScheduledExecutorService.wrap(pool, SNAPSHOTS);
            };
        }

        /** The login that the wrapper itself carries. */
        String login(String user) {
            return this == MONITOR ? null : user;
        }
    }

    private final Queue<String> dropped = new ConcurrentLinkedQueue<>();

    @Parameter(0)
    Wrapper wrapper;

    @Parameter(1)
    boolean scheduled;

    private ManagedExecutor pool;

    @AfterEach
    void stop() {
        if (pool != null) {
            pool.shutdownNow();
        }
    }

    @Test
    void aTaskSucceedsWithTheLoginThatItsWrapperCarries() {
        ExecutorService wrapped = wrapped(builder -> builder);
        Callable<Seen> task = Seen::now;

        List<Seen> seen = Users.call(
                "ann",
                () -> List.of(
                        wrapped.submit(task).get(),
                        wrapped.invokeAll(List.of(task)).get(0).get(),
                        wrapped.invokeAny(List.of(task)),
                        CompletableFuture.supplyAsync(Seen::now, wrapped).get()));

        assertThat(seen).containsOnly(new Seen(null, wrapper.login("ann"), "ann", null));
        assertCounted(Outcome.SUCCEEDED, 4);
    }

    @Test
    void aFailureReachesTheFutureAndIsLoggedAndCounted(CapturedOutput log) {
        ExecutorService wrapped = wrapped(builder -> builder);

        Future<?> future = wrapped.submit(() -> fail("out of stock"));
        wrapped.execute(() -> fail("mailbox is full"));

        assertFails(future, IllegalStateException.class);
        assertCounted(Outcome.FAILED, 2);
        assertThat(log).containsOnlyOnce("Exception: out of stock").containsOnlyOnce("Exception: mailbox is full");
    }

    @Test
    void cancellingRemovesAQueuedTaskAndInterruptsARunningOne() {
        ExecutorService wrapped = wrapped(builder -> builder);
        var started = new CountDownLatch(1);
        Future<?> running = wrapped.submit(() -> {
            started.countDown();
            return new CompletableFuture<>().get();
        });
        await(started);
        Future<?> queued = wrapped.submit(() -> fail("must not run"));

        assertThat(queued.cancel(false)).isTrue();
        assertThat(running.cancel(true)).isTrue();

        assertCounted(Outcome.CANCELLED, 2);
    }

    @Test
    void theFuturesOfEvictedAndExpiredTasksFail() {
        ExecutorService wrapped =
                wrapped(builder -> builder.queueCapacity(1).rejectionPolicy(RejectionPolicy.DISCARD_OLDEST));
        CountDownLatch release = occupy(pool);

        Future<?> evicted = wrapped.submit(() -> "never runs");
        Future<?> expired = wrapped.submit(() -> "never runs");
        assertFails(evicted, RejectedExecutionException.class);
        pool.reconfigure(settings -> settings.queueTimeout(Duration.ofMillis(1)));
        assertFails(expired, RejectedExecutionException.class);
        release.countDown();

        assertCounted(Outcome.EVICTED, 1);
        assertCounted(Outcome.EXPIRED, 1);
    }

    @Test
    void aDroppedJdkFutureInsideTheWrapperFailsAndIsLoggedAndReported(CapturedOutput log) {
        ExecutorService wrapped = wrapped(builder -> builder.queueCapacity(1).rejectionPolicy(RejectionPolicy.DISCARD));
        CountDownLatch release = occupy(pool);
        wrapped.execute(() -> {});

        Users.as(
                "ann",
                () -> assertThat(CompletableFuture.supplyAsync(() -> "never runs", wrapped))
                        .isCompletedExceptionally());
        release.countDown();

        assertCounted(Outcome.DISCARDED, 1);
        eventually(() -> log.getOut().contains("was discarded") && !dropped.isEmpty());
        assertThat(dropped).containsExactly("DISCARDED of ann");
    }

    @Test
    void shutdownRunsWhatIsQueued() throws InterruptedException {
        ExecutorService wrapped = wrapped(builder -> builder);
        CountDownLatch release = occupy(pool);
        Future<String> queued = wrapped.submit(() -> "done");

        wrapped.shutdown();
        release.countDown();

        assertThat(wrapped.awaitTermination(10, SECONDS)).isTrue();
        assertThat(queued).succeedsWithin(TIMEOUT).isEqualTo("done");
        assertCounted(Outcome.SUCCEEDED, 2);
    }

    @Test
    void shutdownNowFailsWhatIsQueued() throws InterruptedException {
        ExecutorService wrapped = wrapped(builder -> builder);
        occupy(pool);
        Future<String> queued = wrapped.submit(() -> "never runs");

        assertThat(wrapped.shutdownNow()).hasSize(1);

        assertFails(queued, RejectedExecutionException.class);
        assertThat(wrapped.awaitTermination(10, SECONDS)).isTrue();
        assertCounted(Outcome.ABANDONED, 1);
    }

    @Test
    void periodicWorkGoesOnAfterAFailureAndEndsAtShutdown() throws InterruptedException {
        ManagedScheduledExecutor scheduler = builder().buildScheduled();
        pool = scheduler;
        ScheduledExecutorService wrapped = wrapper.aroundScheduled(scheduler);
        var runs = new AtomicInteger();
        var logins = new ConcurrentLinkedQueue<String>();
        Runnable job = () -> {
            logins.add(String.valueOf(Seen.now().login()));
            if (runs.incrementAndGet() == 1) {
                fail("first run");
            }
        };

        Future<?> periodic = Users.call("ann", () -> wrapped.scheduleAtFixedRate(job, 0, 1, MILLISECONDS));
        assertThat(wrapped.schedule(job, 1, HOURS).cancel(false)).isTrue();
        eventually(() -> runs.get() >= 3);
        wrapped.shutdown();

        assertThat(wrapped.awaitTermination(10, SECONDS)).isTrue();
        assertThat(periodic).isCancelled();
        assertThat(logins).containsOnly(String.valueOf(wrapper.login("ann")));
        assertCounted(Outcome.FAILED, 1);
        assertCounted(Outcome.SUCCEEDED, runs.get() - 1);
    }

    private ExecutorService wrapped(UnaryOperator<PoolBuilder> settings) {
        PoolBuilder builder = settings.apply(builder());
        pool = scheduled ? builder.buildScheduled() : builder.build();
        return pool instanceof ManagedScheduledExecutor scheduler
                ? wrapper.aroundScheduled(scheduler)
                : wrapper.around(pool);
    }

    private PoolBuilder builder() {
        return ManagedExecutor.builder("wrapped").maxSize(1).listener(new TaskListener() {
            @Override
            public void dropped(TaskInfo task, Outcome outcome) {
                dropped.add(outcome + " of " + MDC.get("user"));
            }
        });
    }

    private void assertCounted(Outcome outcome, long expected) {
        assertThat(tasksAtRest(pool).count(outcome)).as("%s", outcome).isEqualTo(expected);
    }

    private static void assertFails(Future<?> future, Class<? extends Exception> cause) {
        assertThat(future)
                .failsWithin(TIMEOUT)
                .withThrowableOfType(ExecutionException.class)
                .withCauseInstanceOf(cause);
    }

    private static String fail(String message) {
        throw new IllegalStateException(message);
    }
}
