package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.spi.ThrowableProxy;
import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.io.Serializable;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;

/** No failure is silent. */
class FailureReportingTest {

    @RegisterExtension
    final Pools pools = new Pools();

    private final RuntimeException boom = new IllegalStateException("boom");
    private final List<Throwable> heard = new CopyOnWriteArrayList<>();
    private final Runnable failing = () -> {
        throw boom;
    };

    private ManagedExecutor listenedPool() {
        return pools.pool(pool -> pool.maxSize(1).listener(new TaskListener() {
            @Override
            public void afterTask(TaskInfo task, Throwable failure) {
                if (failure != null) {
                    heard.add(failure);
                }
            }
        }));
    }

    private void assertReportedOnce(ManagedExecutor pool) {
        assertThat(atRest(pool).failed()).isEqualTo(1);
        assertThat(pools.errors())
                .singleElement()
                .satisfies(event -> assertThat(((ThrowableProxy) event.getThrowableProxy()).getThrowable())
                        .isSameAs(boom));
    }

    @ParameterizedTest
    @EnumSource
    void aFailureIsLoggedOnceWithPoolNameAndMdcAndReachesListenerAndFuture(WayIn way) {
        ManagedExecutor pool = listenedPool();
        MDC.put("request", "r-1");

        Future<?> future = way == WayIn.STAGE
                ? pool.all().thenRunAsync(failing, pool.named("price"))
                : way.offer(pool.named("price"), failing);

        assertThatThrownBy(future::get)
                .isInstanceOf(ExecutionException.class)
                .cause()
                .isSameAs(boom);
        assertReportedOnce(pool);
        assertThat(pools.errors().get(0).getFormattedMessage()).contains("'orders'", "'price'");
        assertThat(pools.errors().get(0).getMDCPropertyMap()).containsEntry("request", "r-1");
        assertThat(heard).containsExactly(boom);
    }

    @Test
    void theWorkerOutlivesAFailureOfExecute() throws Exception {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1));
        Thread before = pool.submit(Thread::currentThread).get();

        pool.execute(failing);

        assertThat(pool.submit(Thread::currentThread).get()).isSameAs(before);
        assertReportedOnce(pool);
    }

    @Test
    void anErrorAlsoReachesTheUncaughtExceptionHandler() throws Exception {
        var uncaught = new CompletableFuture<Throwable>();
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1).threadFactory(worker -> {
            var thread = new Thread(worker);
            thread.setUncaughtExceptionHandler((where, error) -> uncaught.complete(error));
            return thread;
        }));
        var error = new AssertionError("broken");

        pool.execute(() -> {
            throw error;
        });

        assertThat(uncaught.get()).isSameAs(error);
        assertThat(pool.submit(() -> "alive").get()).isEqualTo("alive");
        assertThat(pools.errors()).hasSize(1);
    }

    @Test
    void aFutureGivenToExecuteIsAskedForItsFailure() {
        ManagedExecutor pool = listenedPool();
        pool.execute(new FutureTask<>(failing, null));
        assertReportedOnce(pool);
        assertThat(heard).containsExactly(boom);
    }

    @Test
    void invokeAllReportsItsFailures() throws Exception {
        ManagedExecutor pool = listenedPool();
        pool.invokeAll(List.of(Executors.callable(failing), () -> 1));
        assertReportedOnce(pool);
    }

    @Test
    void invokeAnyReportsAFailureThatAnotherTaskMadeUpFor() throws Exception {
        ManagedExecutor pool = listenedPool();
        assertThat(pool.<Object>invokeAny(List.of(Executors.callable(failing), () -> 1)))
                .isEqualTo(1);
        assertReportedOnce(pool);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void stagesThatOnlyPassAFailureOnDoNotLogItAgain(boolean ours) {
        ManagedExecutor pool = listenedPool();
        CompletableFuture<Void> source = ours ? pool.runAsync(failing) : CompletableFuture.runAsync(failing, pool);
        atRest(pool);
        CompletableFuture<Void> done = ours ? pool.all() : CompletableFuture.completedFuture(null);

        List<CompletableFuture<?>> stages = List.of(
                source.thenApplyAsync(value -> value, pool),
                source.whenCompleteAsync((value, failure) -> {}, pool),
                source.handleAsync(
                        (value, failure) -> {
                            throw (CompletionException) failure;
                        },
                        pool),
                source.exceptionallyAsync(
                        failure -> {
                            throw boom;
                        },
                        pool),
                done.thenCombineAsync(source, (a, b) -> a, pool),
                source.thenCombineAsync(source, (a, b) -> a, pool),
                done.thenComposeAsync(value -> source, pool),
                done.thenComposeAsync(value -> CompletableFuture.failedFuture(boom), pool));

        assertThat(stages)
                .allSatisfy(stage -> assertThatThrownBy(stage::join).cause().isSameAs(boom));
        assertReportedOnce(pool);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWhenCompleteActionThatFailsAfterItsSourceIsLogged(boolean ours) {
        ManagedExecutor pool = listenedPool();
        var first = new IllegalArgumentException("first");
        CompletableFuture<Object> source = ours ? pool.all().newIncompleteFuture() : new CompletableFuture<>();
        source.completeExceptionally(first);

        var stage = source.whenCompleteAsync((value, failure) -> failing.run(), pool);

        assertThatThrownBy(stage::join).cause().isSameAs(first).hasSuppressedException(boom);
        assertReportedOnce(pool);
    }

    @Test
    void aMinimalStageIsLoggedToo() {
        ManagedExecutor pool = listenedPool();
        CompletableFuture.completedStage(1).thenRunAsync(failing, pool);
        assertReportedOnce(pool);
    }

    @Test
    void aTaskThatFailsAfterItsFutureTimedOutIsStillLogged() {
        ManagedExecutor pool = listenedPool();
        Gate gate = pools.gate();
        var future = pool.runAsync(() -> gate.pass(failing).run());
        gate.awaitArrivals(1);

        assertThatThrownBy(future.orTimeout(1, MILLISECONDS)::join).hasCauseInstanceOf(TimeoutException.class);
        gate.open();

        assertReportedOnce(pool);
    }

    @Test
    void cancellationIsNoFailure() {
        ManagedExecutor pool = listenedPool();
        Gate gate = pools.gate();
        var future = pool.submit(() -> gate.pass(failing).run());
        gate.awaitArrivals(1);

        future.cancel(true);

        assertThat(atRest(pool).cancelled()).isEqualTo(1);
        assertThat(pools.errors()).isEmpty();
    }

    @Test
    void theSubmittersMdcIsLoggedEvenIfTheTaskClearedIt() {
        ManagedExecutor pool = listenedPool();
        MDC.put("request", "r-2");
        pool.execute(() -> {
            MDC.clear();
            throw boom;
        });
        assertReportedOnce(pool);
        assertThat(pools.errors().get(0).getMDCPropertyMap()).containsEntry("request", "r-2");
    }

    @Test
    void aFloodIsSummarisedWhileCountsAndListenersMissNone() throws Exception {
        ManagedExecutor pool = listenedPool();
        for (int i = 0; i < 1000; i++) {
            pool.named("flood").execute(failing);
        }
        pool.shutdown();
        pool.awaitTermination(20, SECONDS);

        assertThat(heard).hasSize(1000);
        assertThat(pool.diagnose().failures()).singleElement().satisfies(group -> {
            assertThat(group.count()).isEqualTo(1000);
            assertThat(group.taskName()).isEqualTo("flood");
            assertThat(group.message()).isEqualTo("boom");
        });
        assertThat(pools.errors().size()).isBetween(26, 30);
        assertThat(pools.errors().get(pools.errors().size() - 1).getFormattedMessage())
                .contains("more times with java.lang.IllegalStateException");
    }

    @Test
    void aTaskNameCannotForgeALogLine() {
        ManagedExecutor pool = listenedPool();
        pool.named("a\nERROR {} b").execute(failing);
        assertReportedOnce(pool);
        assertThat(pools.errors().get(0).getFormattedMessage()).contains("'a ERROR {} b'");
    }

    @Test
    void lookingInsideAStageNeverCallsTheUsersWriteReplace() {
        ManagedExecutor pool = listenedPool();
        var function = new Watchful();
        assertThat(CompletableFuture.supplyAsync(function, pool).join()).isEqualTo(1);
        assertThat(function.replaced).isFalse();
    }

    private static final class Watchful implements Supplier<Integer>, Serializable {
        private static final long serialVersionUID = 1L;
        volatile boolean replaced;

        @Override
        public Integer get() {
            return 1;
        }

        private Object writeReplace() {
            replaced = true;
            return this;
        }
    }
}
