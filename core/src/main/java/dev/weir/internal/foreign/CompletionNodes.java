package dev.weir.internal.foreign;

import dev.weir.internal.task.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that the JDK hands over for {@code CompletableFuture.supplyAsync(fn, pool)} and {@code thenApplyAsync(fn,
 * pool)}. Their fields are no contract, so reading them is tried once before it is trusted.
 */
final class CompletionNodes {

    /** Why the nodes cannot be read on this JVM, or null if they can. */
    static final @Nullable String PROBLEM = selfCheck();

    private CompletionNodes() {}

    /** Ask before the node runs. Every field is null if it cannot be read. */
    static CompletionFields read(Object node) {
        return PROBLEM == null ? CompletionFields.of(node) : new CompletionFields();
    }

    private static @Nullable String selfCheck() {
        List<Runnable> nodes = new ArrayList<>();
        var a = CompletableFuture.completedFuture(1);
        var b = CompletableFuture.completedFuture(2);
        Supplier<Integer> supplier = () -> 0;
        Runnable action = () -> {};
        BiFunction<Integer, Integer, Integer> sum = Integer::sum;
        Function<Integer, CompletableFuture<Integer>> compose = value -> b;
        try {
            var expected = List.of(
                    Arrays.asList(
                            CompletableFuture.supplyAsync(supplier, nodes::add),
                            null,
                            null,
                            supplier,
                            false,
                            Shape.SUPPLY),
                    Arrays.asList(CompletableFuture.runAsync(action, nodes::add), null, null, action, false, Shape.RUN),
                    Arrays.asList(a.thenRunAsync(action, nodes::add), a, null, action, true, Shape.RUN),
                    Arrays.asList(a.thenCombineAsync(b, sum, nodes::add), a, b, sum, true, Shape.COMBINE),
                    Arrays.asList(a.thenComposeAsync(compose, nodes::add), a, null, compose, true, Shape.COMPOSE));
            boolean works = nodes.stream().allMatch(node -> NodeType.of(node) != null)
                    && nodes.stream().map(CompletionNodes::describe).toList().equals(expected);
            return works ? null : "their fields have changed";
        } catch (Exception | LinkageError failure) {
            return "reading their fields failed with " + Objects.requireNonNullElse(failure.getCause(), failure);
        }
    }

    private static List<?> describe(Runnable node) {
        NodeType type = Objects.requireNonNull(NodeType.of(node));
        CompletionFields fields = CompletionFields.of(node);
        return Arrays.asList(
                fields.dependent, fields.source, fields.secondSource, fields.function, type.dependent(), type.shape());
    }
}
