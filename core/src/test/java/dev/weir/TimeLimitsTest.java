package dev.weir;

import static dev.weir.testing.Pools.atRest;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TimeLimitsTest {

    @RegisterExtension
    final Pools pools = new Pools();

    private static final Duration LIMIT = Duration.ofMillis(20);

    /** The limit is set once the worker is held, so that a slow machine cannot expire the task that holds it. */
    private ManagedExecutor stuckPool(Function<ManagedExecutor, ManagedExecutor> view) {
        ManagedExecutor pool =
                view.apply(pools.pool(builder -> builder.maxSize(1).queueCapacity(5)));
        pools.occupy(pool, 1);
        pool.reconfigure(s -> s.queueTimeout(LIMIT));
        return pool;
    }

    @ParameterizedTest
    @EnumSource
    void aTaskExpiresAndFreesItsPlaceWhileEveryWorkerIsStuck(WayIn way) {
        ManagedExecutor pool = stuckPool(Function.identity());
        long start = System.nanoTime();

        assertThatThrownBy(way.offer(pool, () -> {})::get)
                .cause()
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContaining("queue-timeout of 20 ms");

        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(LIMIT);
        assertThat(pool.snapshot().queue().remaining()).isEqualTo(5);
        assertThat(pool.snapshot().tasks().count(Outcome.EXPIRED)).isEqualTo(1);
    }

    @Test
    void aTaskExpiresBehindItsKey() {
        ManagedExecutor key = stuckPool(pool -> pool.serial(1));
        assertThatThrownBy(key.runAsync(() -> {})::join).hasMessageContaining("queue-timeout");
    }

    @Test
    void aCallbackThatBlocksHoldsUpNoOtherExpiry() {
        ManagedExecutor pool = stuckPool(Function.identity());
        pool.reconfigure(s -> s.queueTimeout(Duration.ofHours(1)));
        Gate callback = pools.gate();
        var thread = new AtomicReference<String>();
        pool.runAsync(() -> {}).whenComplete((value, failure) -> {
            thread.set(Thread.currentThread().getName());
            callback.run();
        });
        pool.reconfigure(s -> s.queueTimeout(LIMIT));
        callback.awaitArrivals(1);

        assertThatThrownBy(pool.runAsync(() -> {})::join).hasMessageContaining("queue-timeout");
        assertThat(thread).hasValue("weir-callback-orders");
    }

    @ParameterizedTest
    @EnumSource
    void aTaskThatRunsTooLongFailsIsLoggedWithItsStackAndIsInterrupted(WayIn way) throws Exception {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1).runTimeout(Duration.ofHours(1)));
        Gate gate = pools.gate();
        Future<?> future = way.offer(pool, gate);
        gate.awaitArrivals(1);

        pool.reconfigure(s -> s.runTimeout(LIMIT));

        assertThatThrownBy(future::get).hasCauseInstanceOf(PoolTimeoutException.class);
        gate.awaitInterrupts(1);
        assertThat(atRest(pool).count(Outcome.TIMED_OUT)).isEqualTo(1);
        assertThat(pools.errors())
                .singleElement()
                .satisfies(event -> assertThat(event.getThrowableProxy().getStackTraceElementProxyArray())
                        .anyMatch(frame -> frame.toString().contains("Gate.run")));
    }

    @Test
    void aTaskThatIgnoresTheInterruptStaysActiveAndDoesNotPassItOn() throws Exception {
        ManagedExecutor pool =
                pools.pool(builder -> builder.maxSize(1).queueCapacity(1).runTimeout(LIMIT));
        var release = new Semaphore(0);
        Future<?> stubborn = pool.submit(() -> release.acquireUninterruptibly());
        assertThatThrownBy(stubborn::get).hasCauseInstanceOf(TimeoutException.class);
        pool.reconfigure(s -> s.runTimeout(null));
        Future<Boolean> next = pool.submit(Thread::interrupted);

        assertThat(pool.snapshot().threads().active()).isEqualTo(1);
        assertThat(pool.snapshot().queue().remaining()).isZero();
        release.release();
        assertThat(next.get()).isFalse();
    }
}
