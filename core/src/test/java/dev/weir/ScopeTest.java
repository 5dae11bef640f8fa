package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Gate;
import dev.weir.testing.Pools;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A group and a priority reach the work that follows from a task, whichever way that comes in. */
class ScopeTest {

    @RegisterExtension
    final Pools pools = new Pools();

    private final ManagedExecutor pool = pools.pool(builder -> builder.maxSize(4));
    private final ManagedExecutor plain = pools.pool("plain", builder -> builder.maxSize(2));
    private final ManagedExecutor view = pool.group("ann").priority(Priority.HIGH);

    enum Source {
        POOLS_FUTURE,
        JDKS_FUTURE
    }

    enum Way {
        ASYNC_STAGE,
        SECOND_ASYNC_STAGE,
        STAGE_THROUGH_A_WRAPPER,
        COMPOSED_ASYNC,
        THROUGH_A_PLAIN_POOL,
        COMPOSED_INLINE,
        THROUGH_ANOTHER_EXECUTOR
    }

    static Stream<Arguments> cases() {
        return Stream.of(Source.values())
                .flatMap(source -> Stream.of(Way.values())
                        .flatMap(way -> Stream.of(false, true)
                                .filter(done -> source == Source.POOLS_FUTURE || isVisible(way, done))
                                .map(done -> Arguments.of(source, way, done))));
    }

    /** The JDK runs an inline stage of a finished future, and hands a stage to another executor, with no call to any pool. */
    private static boolean isVisible(Way way, boolean sourceDone) {
        return way != Way.THROUGH_ANOTHER_EXECUTOR && !(way == Way.COMPOSED_INLINE && sourceDone);
    }

    @ParameterizedTest
    @MethodSource("cases")
    void workThatFollowsKeepsTheGroupAndPriority(Source kind, Way way, boolean sourceDone) {
        Gate gate = pools.gate();
        var source = kind == Source.POOLS_FUTURE ? view.runAsync(gate) : CompletableFuture.runAsync(gate, view);
        if (sourceDone) {
            gate.open();
            source.join();
        }

        CompletableFuture<List<String>> seen = follow(source, way, this::groups);
        gate.open();

        assertThat(seen.join()).containsExactly("ann HIGH");
    }

    private <T> CompletableFuture<T> follow(CompletableFuture<Void> source, Way way, Supplier<T> task) {
        Executor wrapper = command -> pool.execute(() -> command.run());
        return switch (way) {
            case ASYNC_STAGE -> source.thenApplyAsync(nothing -> task.get(), pool);
            case SECOND_ASYNC_STAGE -> source.thenRunAsync(() -> {}, pool).thenApplyAsync(nothing -> task.get(), pool);
            case STAGE_THROUGH_A_WRAPPER -> source.thenApplyAsync(nothing -> task.get(), wrapper);
            case COMPOSED_ASYNC -> source.thenComposeAsync(nothing -> pool.supplyAsync(task), pool);
            case THROUGH_A_PLAIN_POOL -> source.thenComposeAsync(nothing -> pool.supplyAsync(task), plain);
            case COMPOSED_INLINE -> source.thenCompose(nothing -> pool.supplyAsync(task));
            case THROUGH_ANOTHER_EXECUTOR ->
                source.thenComposeAsync(nothing -> pool.supplyAsync(task), ForkJoinPool.commonPool());
        };
    }

    private List<String> groups() {
        return pool.diagnose().groups().stream()
                .map(group -> group.key() + " " + group.priority())
                .toList();
    }

    @Test
    void theCallbackOfATaskThatWasDroppedKeepsItsGroup() {
        pool.reconfigure(settings -> settings.paused(true));
        var stopped = pools.pool("stopped", builder -> builder.paused(true));
        var handled = CompletableFuture.runAsync(() -> {}, stopped.group("ann"))
                .handle((nothing, failure) -> pool.runAsync(() -> {}));
        pool.group("ann").execute(() -> {});

        stopped.shutdownNow();
        handled.join();

        assertThat(groups()).containsExactly("ann NORMAL");
    }

    @Test
    void neitherAWorkerNorADeclarerKeepsTheScope() {
        var source = view.runAsync(() -> {});
        source.join();
        source.thenRun(() -> {});

        for (int i = 0; i < 8; i++) {
            assertThat(pool.supplyAsync(this::groups).join()).contains("null NORMAL");
        }
    }

    @Test
    void aStageOfAnotherGroupDoesNotTakeItsSourcesPriority() {
        var cached = view.runAsync(() -> {});
        cached.join();

        var stage = pool.group("bob").supplyAsync(() -> cached.thenApplyAsync(nothing -> groups()));

        assertThat(stage.join().join()).contains("bob NORMAL").doesNotContain("bob HIGH");
    }
}
