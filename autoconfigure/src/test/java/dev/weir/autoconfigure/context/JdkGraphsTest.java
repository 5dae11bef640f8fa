package dev.weir.autoconfigure.context;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Several users build a random graph of JDK-made futures, and complete, fail and cancel each other's. Every stage, and
 * every user after each step, sees on Weir what it sees on Spring's executor.
 */
@ExtendWith({Users.class, QuietPools.class})
@Tag("slow")
class JdkGraphsTest {

    private static final int SEEDS = Integer.getInteger("seeds", 30);
    private static final List<String> USERS = List.of("ann", "bob", "cho");

    @ParameterizedTest
    @EnumSource
    void everyStageSeesWhatItWouldOnSpringsExecutor(Carrying carrying) {
        List<Map<String, Seen>> onSpring = new ArrayList<>();
        List<Map<String, Seen>> onWeir = new ArrayList<>();
        Pools.onSpring(carrying, playInto(onSpring));
        Pools.onWeir(carrying, playInto(onWeir));

        for (int seed = 0; seed < SEEDS; seed++) {
            assertThat(onWeir.get(seed)).as("seed %d", seed).containsExactlyInAnyOrderEntriesOf(onSpring.get(seed));
        }
        assertThat(onWeir.stream().flatMap(seen -> seen.keySet().stream()).filter(name -> name.startsWith("stage")))
                .hasSizeGreaterThan(10 * SEEDS);
    }

    private static Consumer<Pools> playInto(List<Map<String, Seen>> results) {
        return pools -> IntStream.range(0, SEEDS).forEach(seed -> results.add(new Graph(pools, seed).play()));
    }

    private static final class Graph {

        private final List<CompletableFuture<String>> futures = new ArrayList<>();
        private final Sightings sightings = new Sightings();
        private final Pools pools;
        private final Random random;
        private int steps;

        Graph(Pools pools, int seed) {
            this.pools = pools;
            this.random = new Random(seed);
            futures.add(new CompletableFuture<>());
        }

        Map<String, Seen> play() {
            for (int batch = 0; batch < 3; batch++) {
                pools.inOneBatch(() -> IntStream.range(0, 15).forEach(i -> Users.as(anyOf(USERS), this::step)));
            }
            pools.inOneBatch(() -> futures.forEach(future -> Users.as(anyOf(USERS), () -> future.complete("late"))));
            return sightings.all();
        }

        private void step() {
            String name = "stage " + steps++;
            boolean fails = random.nextInt(6) == 0;
            Executor pool = random.nextInt(4) == 0 ? pools.callerRuns() : pools.queued();
            CompletableFuture<String> source = anyOf(futures);
            CompletableFuture<String> other = anyOf(futures);
            switch (random.nextInt(13)) {
                case 0 -> futures.add(new CompletableFuture<>());
                case 1, 2 -> futures.add(CompletableFuture.supplyAsync(() -> work(name, fails), pool));
                case 3 -> futures.add(source.thenApply(value -> work(name, fails)));
                case 4 -> futures.add(source.thenApplyAsync(value -> work(name, fails), pool));
                case 5 -> futures.add(source.handle((value, failure) -> work(name, fails)));
                case 6 -> futures.add(source.handleAsync((value, failure) -> work(name, fails), pool));
                case 7 -> futures.add(source.thenCombineAsync(other, (one, two) -> work(name, fails), pool));
                case 8 ->
                    futures.add(
                            source.thenCompose(value -> CompletableFuture.supplyAsync(() -> work(name, fails), pool)));
                case 9 ->
                    futures.add(CompletableFuture.allOf(source, other).handle((none, failure) -> work(name, fails)));
                case 10 -> source.complete("early");
                case 11 -> source.completeExceptionally(new IllegalStateException("failed early"));
                default -> source.cancel(true);
            }
            sightings.record("the user after " + name);
        }

        private String work(String name, boolean fails) {
            sightings.record(name);
            if (fails) {
                throw new IllegalStateException(name + " fails");
            }
            return name;
        }

        private <T> T anyOf(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }
    }
}
