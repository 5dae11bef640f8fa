package dev.weir.faults;

import static dev.weir.testing.Pools.atRest;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.turbo.TurboFilter;
import ch.qos.logback.core.spi.FilterReply;
import dev.weir.ManagedExecutor;
import dev.weir.PoolBuilder;
import dev.weir.TaskInfo;
import dev.weir.TaskListener;
import dev.weir.testing.Pools;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;

/** Whatever the code around a task throws, the future ends and the worker lives. */
@Timeout(60)
@ParameterizedClass
@EnumSource(ThrowingHookFaultsTest.Way.class)
class ThrowingHookFaultsTest {

    enum Way {
        SUBMIT,
        SUPPLY_ASYNC,
        STAGE,
        JDK_SUPPLY_ASYNC,
        FOREIGN_FUTURE
    }

    @RegisterExtension
    final Pools pools = new Pools();

    private final Way way;
    private final AtomicInteger threadsMade = new AtomicInteger();
    private final Error trouble = new NoClassDefFoundError("trouble");

    ThrowingHookFaultsTest(Way way) {
        this.way = way;
    }

    @Test
    void aListenerThatThrowsChangesNothingForTheTaskOrTheNextListener() throws Exception {
        var heard = new AtomicInteger();
        ManagedExecutor pool = pool(builder -> builder.listener(listener(() -> {
                    throw trouble;
                }))
                .listener(listener(heard::incrementAndGet)));

        assertThat(submit(pool, () -> "value").get()).isEqualTo("value");

        assertThat(atRest(pool).succeeded()).isOne();
        assertThat(heard).hasValue(2);
        assertThat(pools.errors()).hasSize(2);
        assertWorkerLives(pool);
    }

    @Test
    void aPropagatorThatThrowsBeforeTheTaskFailsIt() throws Exception {
        Future<String> future = submitThrough(task -> {
            throw trouble;
        });
        if (way == Way.FOREIGN_FUTURE) {
            assertThat(future.isCancelled())
                    .as("the only end open to a foreign future")
                    .isTrue();
        } else {
            assertThatThrownBy(future::get).cause().isSameAs(trouble);
        }
    }

    @Test
    void aPropagatorThatSkipsTheTaskFailsIt() throws Exception {
        assertThatThrownBy(submitThrough(task -> {})::get)
                .isInstanceOfAny(ExecutionException.class, CancellationException.class);
    }

    @Test
    void aPropagatorThatThrowsAfterTheTaskLeavesItsResult() throws Exception {
        Future<String> future = submitThrough(task -> {
            task.run();
            throw trouble;
        });
        assertThat(future.get()).isEqualTo("value");
    }

    @Test
    void aLoggerThatThrowsCostsNoFuture() throws Exception {
        var calls = new AtomicInteger();
        var broken = new TurboFilter() {
            @Override
            public FilterReply decide(
                    Marker marker, Logger logger, Level level, String format, Object[] values, Throwable thrown) {
                if (logger.getName().equals("dev.weir.pool.hooks")) {
                    calls.incrementAndGet();
                    throw trouble;
                }
                return FilterReply.NEUTRAL;
            }
        };
        var filters = ((LoggerContext) LoggerFactory.getILoggerFactory()).getTurboFilterList();
        filters.add(broken);
        try {
            assertFailureArrives(new IllegalStateException());
            assertThat(calls).hasPositiveValue();
        } finally {
            filters.remove(broken);
        }
    }

    @Test
    void anExceptionThatCannotBeDescribedCostsNoFuture() throws Exception {
        assertFailureArrives(new IllegalStateException() {
            @Override
            public StackTraceElement[] getStackTrace() {
                throw trouble;
            }
        });
    }

    @Test
    void anUncaughtExceptionHandlerThatThrowsCostsNoFuture() throws Exception {
        ManagedExecutor pool = pool(builder -> {});
        Future<String> future = submit(pool, () -> {
            Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
                throw new IllegalStateException();
            });
            throw trouble;
        });
        assertThatThrownBy(future::get).cause().isSameAs(trouble);
        assertWorkerLives(pool);
    }

    private void assertFailureArrives(RuntimeException failure) throws Exception {
        ManagedExecutor pool = pool(builder -> {});
        Future<String> future = submit(pool, () -> {
            throw failure;
        });
        assertThatThrownBy(future::get).cause().isSameAs(failure);
        assertThat(atRest(pool).failed()).isOne();
        assertWorkerLives(pool);
    }

    /** Submits one task with this in place of what a propagator does around it, and checks that the trouble is logged. */
    private Future<String> submitThrough(Consumer<Runnable> around) throws Exception {
        var armed = new AtomicBoolean(true);
        ManagedExecutor pool = pool(builder ->
                builder.contextPropagator(task -> armed.getAndSet(false) ? () -> around.accept(task) : task));
        Future<String> future = submit(pool, () -> "value");
        atRest(pool);
        assertThat(pools.errors()).hasSize(1);
        assertWorkerLives(pool);
        return future;
    }

    private void assertWorkerLives(ManagedExecutor pool) throws Exception {
        assertThat(pool.submit(() -> "next").get()).isEqualTo("next");
        assertThat(threadsMade).hasValue(1);
    }

    private ManagedExecutor pool(Consumer<PoolBuilder> hooks) {
        return pools.pool(
                "hooks",
                hooks.andThen(builder -> builder.maxSize(1).threadFactory(work -> {
                    threadsMade.incrementAndGet();
                    return new Thread(work);
                })));
    }

    private Future<String> submit(ManagedExecutor pool, Supplier<String> task) {
        return switch (way) {
            case SUBMIT -> pool.submit(task::get);
            case SUPPLY_ASYNC -> pool.supplyAsync(task);
            case STAGE -> pool.all().thenApplyAsync(nothing -> task.get());
            case JDK_SUPPLY_ASYNC -> CompletableFuture.supplyAsync(task, pool);
            case FOREIGN_FUTURE -> {
                var future = new FutureTask<>(task::get);
                pool.execute(future);
                yield future;
            }
        };
    }

    private static TaskListener listener(Runnable onEither) {
        return new TaskListener() {
            @Override
            public void beforeTask(TaskInfo task) {
                onEither.run();
            }

            @Override
            public void afterTask(TaskInfo task, Throwable failure) {
                onEither.run();
            }
        };
    }
}
