package dev.weir.internal.foreign;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tells a compose stage of the JDK's whose function threw from one whose function returned a failed future. Only the place
 * where the JDK wrapped the exception differs. That place is no contract, so it is learnt from a sample of each. On a JVM
 * whose samples do not differ, the failure counts as the stage's, and is logged.
 */
final class RelayedFailures {

    private static final List<String> RELAYED = sample(value -> CompletableFuture.failedFuture(new Exception()));
    private static final List<String> THROWN = sample(value -> {
        throw new IllegalStateException();
    });

    /** The top of a relayed failure's stack, down to the first frame that tells it from a thrown one. Or else empty. */
    private static final List<String> MARK = IntStream.range(0, Math.min(RELAYED.size(), THROWN.size()))
            .filter(i -> !RELAYED.get(i).equals(THROWN.get(i)))
            .mapToObj(i -> RELAYED.subList(0, i + 1))
            .findFirst()
            .orElse(List.of());

    private RelayedFailures() {}

    /** Whether the {@code CompletionException} of a node's future came from a future that its function returned. */
    static boolean isRelayed(Throwable wrapper, NodeType node) {
        List<StackTraceElement> frames = List.of(wrapper.getStackTrace());
        boolean madeElsewhere =
                frames.stream().noneMatch(frame -> frame.getClassName().equals(node.name()));
        return !MARK.isEmpty()
                && !frames.isEmpty()
                && (madeElsewhere
                        || methodsOf(wrapper).limit(MARK.size()).toList().equals(MARK));
    }

    private static List<String> sample(Function<Integer, CompletionStage<Object>> function) {
        Throwable wrapper = CompletableFuture.completedFuture(0)
                .thenComposeAsync(function, Runnable::run)
                .handle((value, failure) -> failure)
                .join();
        return methodsOf(Objects.requireNonNull(wrapper)).toList();
    }

    private static Stream<String> methodsOf(Throwable wrapper) {
        return Stream.of(wrapper.getStackTrace()).map(StackTraceElement::getMethodName);
    }
}
