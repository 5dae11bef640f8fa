package dev.weir;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Effort;
import dev.weir.testing.Pools;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Graphs of stages on the pool's futures must end as they do on the JDK's, however they are mixed with those and however deep they are. */
class StageGraphsTest {

    @RegisterExtension
    final Pools pools = new Pools();

    /** Its futures stay pending until the test ends them. */
    private ManagedExecutor paused(boolean decorated) {
        return pools.pool("sources", builder -> {
            builder.maxSize(1).queueCapacity(100).paused(true);
            if (decorated) {
                builder.contextPropagator(task -> () -> task.run());
            }
        });
    }

    @Test
    void drawnGraphsEndAsOnTheJdksFutures() throws Exception {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(3).queueCapacity(1000));
        List<ManagedExecutor> sources = List.of(paused(false), paused(true));
        for (int seed = 0; seed < Effort.times(200); seed++) {
            List<String> expected = new Graph(seed, CompletableFuture::new, Runnable::run).outcomes();
            ManagedExecutor own = sources.get(seed % 2);
            assertThat(new Graph(seed, () -> own.supplyAsync(Object::new), pool).outcomes())
                    .as("seed %d", seed)
                    .isEqualTo(expected);
        }
        // However a source was ended, its task has left the queue.
        sources.forEach(own -> assertThat(Pools.atRest(own).succeeded()).isZero());
    }

    private static final class Graph {

        private final Random random;
        private final Supplier<CompletableFuture<Object>> sources;
        private final List<Executor> executors;
        private final List<CompletableFuture<Object>> nodes = new ArrayList<>();
        private final List<CompletableFuture<Object>> pending = new ArrayList<>();
        private final List<String> calls = new CopyOnWriteArrayList<>();

        Graph(long seed, Supplier<CompletableFuture<Object>> sources, Executor pool) {
            this.random = new Random(seed);
            this.sources = sources;
            this.executors = List.of(pool, pool, Runnable::run, task -> pool.execute(() -> task.run()));
        }

        /** How each future has ended, and then each call of a function, with its input. */
        List<String> outcomes() throws Exception {
            while (nodes.size() < 25) {
                int step = random.nextInt(10);
                if (nodes.isEmpty() || step == 0) {
                    pending.add(random.nextInt(4) == 0 ? new CompletableFuture<>() : sources.get());
                    nodes.add(pending.get(pending.size() - 1));
                } else if (step == 1 && !pending.isEmpty()) {
                    endASource();
                } else {
                    nodes.add(untyped(stage(nodes.size())));
                }
            }
            while (!pending.isEmpty()) {
                endASource();
            }
            List<String> outcomes = new ArrayList<>();
            for (CompletableFuture<Object> node : nodes) {
                outcomes.add(node.handle(Graph::describe).get(20, SECONDS));
            }
            calls.stream().sorted().forEach(outcomes::add);
            return outcomes;
        }

        private void endASource() {
            CompletableFuture<Object> source = pending.remove(random.nextInt(pending.size()));
            switch (random.nextInt(12)) {
                case 0 -> source.completeExceptionally(new ArithmeticException("source"));
                case 1 -> source.cancel(false);
                case 2 -> source.obtrudeException(new ArithmeticException("obtruded"));
                case 3 -> source.obtrudeValue("obtruded");
                case 4 -> source.completeAsync(() -> "later", executors.get(0)).isDone();
                case 5 -> source.complete(null);
                default -> source.complete("source");
            }
        }

        @SuppressWarnings("ReturnValueIgnored") // Some stages take no result.
        private CompletableFuture<?> stage(int id) {
            CompletableFuture<Object> a = nodes.get(random.nextInt(id));
            CompletableFuture<Object> b = nodes.get(random.nextInt(id));
            var never = new CompletableFuture<Object>();
            Executor executor = executors.get(random.nextInt(executors.size()));
            boolean throwing = random.nextInt(12) == 0;
            UnaryOperator<Object> fn = input -> {
                calls.add(id + " with " + input);
                if (throwing) {
                    throw new IllegalStateException("stage " + id);
                }
                return id;
            };
            return switch (random.nextInt(22)) {
                case 0 -> a.thenApply(fn);
                case 1, 2 -> a.thenApplyAsync(fn, executor);
                case 3 -> a.thenAccept(fn::apply);
                case 4 -> a.thenCombine(b, (x, y) -> fn.apply(x + " and " + y));
                case 5 -> a.thenCombineAsync(b.minimalCompletionStage(), (x, y) -> fn.apply(x + " and " + y), executor);
                case 6 -> a.thenCompose(fn.andThen(ignored -> b));
                case 7 -> a.thenComposeAsync(fn.andThen(ignored -> b), executor);
                case 8 -> a.handle((value, failure) -> fn.apply(describe(value, failure)));
                case 9 -> a.handleAsync((value, failure) -> fn.apply(describe(value, failure)), executor);
                case 10 -> a.whenComplete((value, failure) -> fn.apply(describe(value, failure)));
                case 11 -> a.whenCompleteAsync((value, failure) -> fn.apply(describe(value, failure)), executor);
                case 12 -> a.exceptionally(failure -> fn.apply(describe(null, failure)));
                case 13 -> a.exceptionallyComposeAsync(failure -> b, executor);
                case 14 -> a.applyToEither(never, fn);
                case 15 -> never.applyToEitherAsync(a, fn, executor);
                case 16 -> CompletableFuture.allOf(a, b);
                case 17 -> CompletableFuture.anyOf(a);
                case 18 -> CompletableFuture.anyOf(never, a);
                case 19 -> a.minimalCompletionStage().thenApply(fn).toCompletableFuture();
                case 20 -> CompletableFuture.completedFuture(0).thenCompose(zero -> a);
                default -> a.runAfterBothAsync(b, () -> fn.apply("both"), executor);
            };
        }

        @SuppressWarnings("unchecked")
        private static CompletableFuture<Object> untyped(CompletableFuture<?> future) {
            return (CompletableFuture<Object>) future;
        }

        private static String describe(Object value, Throwable failure) {
            return value + " " + failure + " " + (failure == null ? null : failure.getCause());
        }
    }

    /** Each way adds 1. Those that go through the JDK's stack or another executor cost more, and so are shorter. */
    enum Link {
        INLINE(100_000),
        ASYNC(100_000),
        COMBINED(100_000),
        COMPOSED(100_000),
        ON_A_DIRECT_EXECUTOR(2_000),
        THROUGH_ALL_OF(2_000),
        THROUGH_ANY_OF(2_000),
        EITHER(2_000);

        final int length;

        Link(int length) {
            this.length = length;
        }

        CompletableFuture<Integer> extend(
                CompletableFuture<Integer> last, CompletableFuture<Integer> one, Executor pool) {
            return switch (this) {
                case INLINE -> last.thenApply(sum -> sum + 1);
                case ASYNC -> last.thenApplyAsync(sum -> sum + 1, pool);
                case COMBINED -> one.thenCombine(last, Integer::sum);
                case COMPOSED -> one.thenCompose(ignored -> last).thenApply(sum -> sum + 1);
                case ON_A_DIRECT_EXECUTOR -> last.thenApplyAsync(sum -> sum + 1, Runnable::run);
                case THROUGH_ALL_OF ->
                    one.thenCombine(CompletableFuture.allOf(last, one), (first, none) -> first + last.join());
                case THROUGH_ANY_OF -> CompletableFuture.anyOf(last).thenApply(sum -> (Integer) sum + 1);
                case EITHER -> last.applyToEither(new CompletableFuture<>(), sum -> sum + 1);
            };
        }
    }

    @ParameterizedTest
    @EnumSource
    void aLongChainTakesNoStack(Link link) throws Exception {
        ManagedExecutor pool = pools.pool(builder -> builder.maxSize(2));
        var gate = pools.gate();
        CompletableFuture<Integer> one = pool.supplyAsync(() -> 1);
        one.join();
        CompletableFuture<Integer> last = pool.supplyAsync(() -> gate.pass(0));
        for (int i = 0; i < link.length; i++) {
            last = link.extend(last, one, pool);
        }
        gate.open();
        assertThat(last.get()).isEqualTo(link.length);
    }

    /** Reactor and the JDK's HTTP client hand out subclasses. */
    @Test
    void anEitherStageLeavesNothingOnTheSourceThatNeverEnds() {
        ManagedExecutor pool = paused(false);
        List<CompletableFuture<String>> endless =
                List.of(new CompletableFuture<>(), new CompletableFuture<>() {}, pool.supplyAsync(() -> "never"));
        for (CompletableFuture<String> never : endless) {
            CompletableFuture<String> source = pool.supplyAsync(() -> "never");
            CompletableFuture<String> early = source.applyToEither(never, value -> value);
            source.complete("first");
            assertThat(early.join()).isEqualTo("first");
            assertThat(source.applyToEither(never, value -> value).join()).isEqualTo("first");
            assertThat(never.getNumberOfDependents()).isZero();
        }
    }

    @Test
    void theTextOfAFutureCountsItsStages() {
        CompletableFuture<String> source = paused(false).supplyAsync(() -> "never");
        var both = CompletableFuture.allOf(source.copy(), source);
        assertThat(source.toString()).endsWith("[Not completed, 2 dependents]");
        source.complete("done");
        both.join();
        assertThat(source.toString()).endsWith("[Completed normally]");
    }

    @Test
    void stagesAndTheJdksDependentsAreFiredNewestFirst() {
        List<List<Integer>> orders = new ArrayList<>();
        for (CompletableFuture<Object> source :
                List.of(new CompletableFuture<>(), paused(false).supplyAsync(Object::new))) {
            List<Integer> order = Collections.synchronizedList(new ArrayList<>());
            var first = source.thenRun(() -> order.add(1));
            var second = CompletableFuture.anyOf(source, source).thenRun(() -> order.add(2));
            var third = source.thenRun(() -> order.add(3));
            assertThat(source.getNumberOfDependents()).isGreaterThanOrEqualTo(3);
            source.complete(0);
            CompletableFuture.allOf(first, second, third).join();
            orders.add(order);
        }
        assertThat(orders.get(1)).isEqualTo(orders.get(0)).containsExactly(3, 2, 1);
    }
}
