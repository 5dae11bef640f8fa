package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static dev.weir.testing.Pools.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FuturesTest {

    @RegisterExtension
    final Pools pools = new Pools();

    private ManagedExecutor single() {
        return pools.pool(builder -> builder.maxSize(1));
    }

    @ParameterizedTest
    @EnumSource(names = {"SUBMIT_CALLABLE", "SUPPLY_ASYNC", "STAGE"})
    void cancelTrueInterruptsARunningTaskAndNotTheNext(WayIn way) throws Exception {
        ManagedExecutor pool = single();
        Gate gate = pools.gate();
        Future<?> future = way.offer(pool, () -> {
            gate.run();
            Thread.currentThread().interrupt();
        });
        Future<Boolean> next = pool.submit(Thread::interrupted);
        gate.awaitArrivals(1);

        assertThat(future.cancel(true)).isTrue();

        gate.awaitInterrupts(1);
        assertThat(future).isCancelled();
        assertThat(next.get()).isFalse();
    }

    @Test
    void orTimeoutRemovesAQueuedTaskAndLeavesARunningOneAlone() {
        ManagedExecutor pool = single();
        Gate gate = pools.gate();
        var running = pool.runAsync(gate);
        var queued = pool.runAsync(gate);
        gate.awaitArrivals(1);

        assertThatThrownBy(queued.orTimeout(1, MILLISECONDS)::join).hasCauseInstanceOf(TimeoutException.class);
        assertThat(pool.snapshot().queue().size()).isZero();
        assertThatThrownBy(running.orTimeout(1, MILLISECONDS)::join).hasCauseInstanceOf(TimeoutException.class);

        assertThat(pool.snapshot().threads().active()).isEqualTo(1);
        gate.open();
        assertThat(atRest(pool).cancelled()).isEqualTo(2);
        assertThat(gate.wasInterrupted()).isFalse();
    }

    @Test
    void allWaitsForEveryFutureOfAnyMake() {
        ManagedExecutor pool = single();
        var foreign = new CompletableFuture<String>();
        var ours = pool.supplyAsync(() -> 1);
        var all = pool.all(ours, foreign, CompletableFuture.completedFuture(2));
        ours.join();

        assertThat(all).isNotDone();
        foreign.complete("last");
        assertThat(all.join()).isNull();
        assertThat(pool.all()).isCompleted();
    }

    @Test
    void theFirstFailureFailsAllAndCancelsTheRestWithoutAnInterrupt() {
        ManagedExecutor pool = single();
        Gate gate = pools.gate();
        var running = pool.runAsync(gate);
        var stage = running.thenRunAsync(gate);
        var queued = pool.runAsync(gate);
        var failing = new CompletableFuture<Void>();
        var all = pool.all(running, stage, queued, failing);
        gate.awaitArrivals(1);

        failing.completeExceptionally(new ArithmeticException());

        assertThatThrownBy(all::join).hasCauseInstanceOf(ArithmeticException.class);
        assertThat(List.of(running, stage, queued)).allMatch(CompletableFuture::isCancelled);
        assertThat(pool.snapshot().queue().size()).isZero();
        gate.open();
        assertThat(atRest(pool).submitted()).isEqualTo(2);
        assertThat(gate.wasInterrupted()).isFalse();
    }

    @Test
    void aTimeoutOfAllCancelsTheRestBeforeAnybodySeesIt() {
        ManagedExecutor pool = single();
        pools.occupy(pool, 1);
        var queued = pool.runAsync(() -> {});
        assertThatThrownBy(pool.all(queued).orTimeout(1, MILLISECONDS)::join)
                .hasCauseInstanceOf(TimeoutException.class);
        assertThat(queued).isCancelled();
    }

    @Test
    void aStageMayNameAnotherPoolOrAnyExecutor() {
        ManagedExecutor other = pools.pool("other", builder -> builder.maxSize(1));
        var source = single().supplyAsync(() -> 1);
        Function<Object, String> where = value -> Thread.currentThread().getName();

        assertThat(source.thenApplyAsync(where, new ForwardingExecutor(other) {})
                        .join())
                .isEqualTo("other-1");
        assertThat(source.thenApplyAsync(where, task -> new Thread(task, "plain").start())
                        .join())
                .isEqualTo("plain");
        assertThat(source.thenApplyAsync(where, other).thenApplyAsync(where).join())
                .isEqualTo("orders-1");
    }

    @Test
    void anExceptionWhoseMessageThrowsStillEndsTheFuture() {
        var speechless = new IllegalStateException() {
            @Override
            public String getMessage() {
                throw new UnsupportedOperationException();
            }
        };
        var cause = single().supplyAsync(() -> {
                    throw speechless;
                })
                .handle((value, failure) -> failure.getCause());
        assertThat(cause.join()).isSameAs(speechless);
    }

    @Test
    void anExceptionWhoseCauseThrowsStillEndsTheFuture() {
        var thrown = new CompletionException("on purpose", null) {
            @Override
            public synchronized Throwable getCause() {
                throw new UnsupportedOperationException();
            }
        };
        var failure = single().supplyAsync(() -> {
                    throw thrown;
                })
                .handle((value, seen) -> seen);
        assertThat(failure.join()).isSameAs(thrown);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLaterCallbackThatBlocksDoesNotKeepAWaiterAsleep(boolean endedFromOutside) throws Exception {
        Gate task = pools.gate();
        Gate callback = pools.gate();
        var future = single().supplyAsync(() -> task.pass("done"));
        var joined = new FutureTask<>(future::join);
        var waiter = new Thread(joined);
        waiter.start();
        eventually(() -> waiter.getState() == Thread.State.WAITING);
        CompletableFuture.allOf(future).thenRun(callback);

        new Thread(endedFromOutside ? () -> future.complete("done") : task::open).start();

        callback.awaitArrivals(1);
        assertThat(joined.get(20, SECONDS)).isEqualTo("done");
    }

    @Test
    void joinOutlastsAnInterruptAndKeepsIt() {
        Gate gate = pools.gate();
        var future = single().supplyAsync(() -> gate.pass("done"));
        Thread joiner = Thread.currentThread();
        new Thread(() -> {
                    eventually(() -> joiner.getState() == Thread.State.WAITING);
                    gate.open();
                })
                .start();

        joiner.interrupt();

        assertThat(future.join()).isEqualTo("done");
        assertThat(Thread.interrupted()).isTrue();
    }
}
