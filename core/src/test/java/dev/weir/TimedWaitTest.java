package dev.weir;

import static dev.weir.testing.Pools.eventually;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.testing.Pools;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A cycle that cannot be rescued is left to its timeout, if it has one. */
@SuppressWarnings("FutureReturnValueIgnored")
class TimedWaitTest {

    private static final long SOON = 50;
    private static final List<Callable<String>> CHILD = List.of(() -> "child");

    @RegisterExtension
    final Pools pools = new Pools();

    interface Wait {
        Object on(ManagedExecutor pool) throws Exception;
    }

    private static CompletableFuture<String> child(ManagedExecutor pool) {
        return pool.supplyAsync(() -> "child");
    }

    private static String orFallback(Callable<?> wait) throws Exception {
        try {
            return "got " + wait.call();
        } catch (TimeoutException e) {
            assertThat(e).hasNoCause();
            return "fallback";
        }
    }

    static Stream<Named<Wait>> timedWaits() {
        return Stream.of(
                Named.of("get", pool -> orFallback(() -> child(pool).get(SOON, MILLISECONDS))),
                Named.of("invokeAny", pool -> orFallback(() -> pool.invokeAny(CHILD, SOON, MILLISECONDS))),
                Named.of(
                        "invokeAll",
                        pool -> pool.invokeAll(CHILD, SOON, MILLISECONDS).get(0).isCancelled() ? "fallback" : "child"),
                Named.of(
                        "completeOnTimeout",
                        pool -> child(pool)
                                .completeOnTimeout("fallback", SOON, MILLISECONDS)
                                .join()),
                Named.of(
                        "stages after orTimeout",
                        pool -> child(pool)
                                .orTimeout(SOON, MILLISECONDS)
                                .thenApply(String::trim)
                                .exceptionally(failure -> "fallback")
                                .join()),
                Named.of(
                        "a composed future",
                        pool -> pool.all()
                                .thenCompose(nothing -> child(pool).completeOnTimeout("fallback", SOON, MILLISECONDS))
                                .join()),
                Named.of(
                        "another part of all",
                        pool -> pool.all(child(pool), new CompletableFuture<>().orTimeout(SOON, MILLISECONDS))
                                .handle((nothing, failure) -> "fallback")
                                .join()),
                Named.of("a part of a timed all", pool -> {
                    CompletableFuture<String> part = child(pool);
                    pool.all(part).orTimeout(SOON, MILLISECONDS);
                    return part.exceptionally(failure -> "fallback").join();
                }));
    }

    @ParameterizedTest
    @MethodSource("timedWaits")
    void onOneThreadOrOneKeyATimedWaitGetsItsFallback(Wait wait) throws Exception {
        ManagedExecutor single = pools.pool(builder -> builder.maxSize(1));
        ManagedExecutor key = pools.pool(builder -> builder.maxSize(2)).serial("key");

        assertThat(single.submit(() -> wait.on(single)).get()).isEqualTo("fallback");
        assertThat(key.submit(() -> wait.on(key)).get()).isEqualTo("fallback");
    }

    @Test
    void ofTwoTasksThatWaitForEachOtherTheOneWithoutATimeoutIsNotFailed() throws Exception {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(2));
        var other = new CompletableFuture<Future<String>>();
        Future<String> timed = pool.submit(() -> orFallback(() -> other.get().get(4 * SOON, MILLISECONDS)));
        other.complete(pool.submit(() -> "after " + timed.get()));

        assertThat(other.get().get()).isEqualTo("after fallback");
    }

    @Test
    void theCycleIsReportedWhileItLasts() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1));
        Future<String> parent = pool.submit(() -> child(pool).get(1, HOURS));

        eventually(() -> !pools.warnings().isEmpty());

        assertThat(pools.warnings().get(0)).contains("still waits", "one thread", "timeout", "TimedWaitTest.java:");
        assertThat(parent).isNotDone();
    }

    @Test
    void aCycleThatOutlastsItsTimeoutIsFailedThen() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1));
        Future<?> parent =
                pool.submit(() -> pool.all(child(pool), child(pool).completeOnTimeout("fallback", SOON, MILLISECONDS))
                        .join());

        assertThatThrownBy(parent::get).hasMessageContaining("Deadlock in pool");
    }

    @Test
    void queueTimeoutEndsTheWait() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1));
        Future<Throwable> parent = pool.submit(() -> {
            pool.reconfigure(settings -> settings.queueTimeout(Duration.ofMillis(SOON)));
            return child(pool).handle((value, failure) -> failure).join();
        });

        assertThat(parent).succeedsWithin(Duration.ofSeconds(20)).isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void runTimeoutEndsAWaitThatCanBeInterrupted() {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(1).runTimeout(Duration.ofMillis(4 * SOON)));

        assertThatThrownBy(pool.submit(() -> child(pool).get())::get).hasCauseInstanceOf(TimeoutException.class);
    }

    @Test
    void aJoinIsFailedAtOnceSinceRunTimeoutCouldNotEndIt() {
        ManagedExecutor single = pools.pool(builder -> builder.maxSize(1).runTimeout(Duration.ofHours(1)));

        for (ManagedExecutor pool : List.of(single, single.serial("key"))) {
            assertThatThrownBy(pool.submit(() -> child(pool).join())::get).hasMessageContaining("Deadlock in pool");
        }
    }
}
