package dev.weir.faults;

import static dev.weir.testing.Pools.atRest;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.ManagedExecutor;
import dev.weir.ManagedScheduledExecutor;
import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** When no thread can be had, a task runs on another worker or is rejected, and the pool recovers. */
@Timeout(60)
@ParameterizedClass
@EnumSource(ThreadRefusalFaultsTest.Refusal.class)
class ThreadRefusalFaultsTest {

    enum Refusal {
        START_THROWS,
        FACTORY_THROWS,
        FACTORY_RETURNS_NULL
    }

    @RegisterExtension
    final Pools pools = new Pools();

    private final Refusal refusal;
    private volatile boolean refusing = true;
    private volatile Runnable beforeRefusal = () -> {};

    ThreadRefusalFaultsTest(Refusal refusal) {
        this.refusal = refusal;
    }

    @Test
    void withNoWorkerTheTaskIsRejectedAndThePoolRecovers() throws Exception {
        ManagedExecutor pool =
                pools.pool(builder -> builder.maxSize(2).queueCapacity(0).threadFactory(this::thread));
        var runs = new AtomicInteger();
        Runnable task = runs::incrementAndGet;
        List<ThrowingCallable> ways = List.of(
                () -> pool.execute(task),
                () -> pool.submit(task),
                () -> pool.runAsync(task),
                () -> CompletableFuture.runAsync(task, pool),
                () -> pool.serial("key").execute(task));
        assertThat(ways)
                .allSatisfy(way -> assertThatThrownBy(way)
                        .isInstanceOf(RejectedExecutionException.class)
                        .hasMessageContaining("no thread could be started"));
        assertThat(pool.snapshot().threads().size()).isZero();
        assertThat(pools.errors()).isNotEmpty();

        refusing = false;
        assertThat(pool.serial("key").submit(() -> "value").get()).isEqualTo("value");
        assertThat(atRest(pool).rejected()).isEqualTo(ways.size());
        pools.occupy(pool, 2);
        assertThat(runs).hasValue(0);
    }

    @Test
    void withAWorkerTheTaskWaitsForIt() throws Exception {
        refusing = false;
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(4).threadFactory(this::thread));
        Gate gate = pools.occupy(pool, 1);
        refusing = true;

        Future<String> future = pool.submit(() -> "value");
        gate.open();

        assertThat(future.get()).isEqualTo("value");
        assertThat(pool.snapshot().threads().largest()).isOne();
    }

    @Test
    void aWaitingTaskGetsItsThreadOnceThereAreThreadsAgain() throws Exception {
        refusing = false;
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(2).threadFactory(this::thread));
        pools.occupy(pool, 1);
        refusing = true;
        Future<String> future = pool.submit(() -> "value");
        refusing = false;
        assertThat(future.get()).isEqualTo("value");
    }

    @Test
    void aTaskThatCountedOnSomebodyElsesThreadIsNotLeftHanging() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1).threadFactory(this::thread));
        Gate inFactory = holdRefusals();
        var first = Races.beside(() -> pool.execute(() -> {}));
        inFactory.awaitArrivals(1);

        Future<?> second = pool.submit(() -> {});
        inFactory.open();

        assertThatThrownBy(first::get).hasCauseInstanceOf(RejectedExecutionException.class);
        assertThatThrownBy(second::get).hasCauseInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void aLongLineBehindAKeyIsRejectedWhole() {
        ManagedExecutor pool =
                pools.pool(builder -> builder.maxSize(1).queueCapacity(10_000).threadFactory(this::thread));
        Gate inFactory = holdRefusals();
        var first = Races.beside(() -> pool.serial("key").execute(() -> {}));
        inFactory.awaitArrivals(1);
        var behind = IntStream.range(0, 10_000)
                .mapToObj(i -> pool.serial("key").runAsync(() -> {}))
                .toList();

        inFactory.open();

        assertThatThrownBy(first::get).hasCauseInstanceOf(RejectedExecutionException.class);
        Pools.atRest(pool);
        assertThat(behind).allMatch(CompletableFuture::isCompletedExceptionally);
    }

    @Test
    void aShutdownThatRacesTheRefusalStillTerminates() throws InterruptedException {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1).threadFactory(this::thread));
        Gate inFactory = holdRefusals();
        Races.beside(() -> pool.execute(() -> {}));
        inFactory.awaitArrivals(1);

        pool.shutdownNow();
        inFactory.open();

        assertThat(pool.awaitTermination(20, SECONDS)).isTrue();
    }

    @Test
    void aDelayedTaskThatFindsNoThreadFailsItsFuture() {
        ManagedScheduledExecutor pool =
                pools.scheduled(builder -> builder.maxSize(1).threadFactory(this::thread));
        assertThatThrownBy(pool.schedule(() -> {}, 1, MILLISECONDS)::get)
                .hasCauseInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void aRefusedPrestartIsMadeUpForLater() {
        ManagedExecutor pool =
                pools.pool(builder -> builder.maxSize(2).prestart(true).threadFactory(this::thread));
        assertThat(pool.snapshot().threads().size()).isZero();
        refusing = false;
        pools.occupy(pool, 2);
    }

    private Gate holdRefusals() {
        Gate gate = pools.gate();
        beforeRefusal = gate;
        return gate;
    }

    private Thread thread(Runnable work) {
        if (!refusing) {
            return new Thread(work);
        }
        beforeRefusal.run();
        return switch (refusal) {
            case FACTORY_RETURNS_NULL -> null;
            case FACTORY_THROWS -> throw new IllegalStateException("no threads today");
            case START_THROWS ->
                new Thread(work) {
                    @Override
                    public synchronized void start() {
                        throw new OutOfMemoryError("unable to create native thread");
                    }
                };
        };
    }
}
