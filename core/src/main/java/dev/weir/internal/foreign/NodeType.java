package dev.weir.internal.foreign;

import dev.weir.internal.task.Shape;
import dev.weir.internal.util.PerClass;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinTask;
import org.jspecify.annotations.Nullable;

/**
 * One class of the JDK's {@link CompletionNodes}.
 *
 * @param dependent whether its nodes waited for a source, unlike those of {@code supplyAsync} and {@code runAsync}
 * @param shape how to call its function once all its sources have succeeded; null if there is more to it than that
 * @param composes whether its function returns a future, whose result becomes the node's
 * @param handlesFailure whether its function is also called if the source fails
 */
record NodeType(String name, boolean dependent, @Nullable Shape shape, boolean composes, boolean handlesFailure) {

    private static final String PREFIX = "java.util.concurrent.CompletableFuture$";

    private static final PerClass<@Nullable NodeType> ALL = new PerClass<>(NodeType::describe);

    /** Null if this is no node. */
    static @Nullable NodeType of(Object task) {
        return task instanceof ForkJoinTask<?> ? ALL.get(task.getClass()) : null;
    }

    /** Whether the completion of a source handed the node over, and not the call that declared it. The JDK claims such a node by its tag. */
    static boolean wasFired(Object node) {
        return ((ForkJoinTask<?>) node).getForkJoinTaskTag() != 0;
    }

    private static @Nullable NodeType describe(Class<?> type) {
        String name = type.getName();
        if (!CompletableFuture.AsynchronousCompletionTask.class.isAssignableFrom(type) || !name.startsWith(PREFIX)) {
            return null;
        }
        Shape shape = switch (name.substring(PREFIX.length())) {
            case "AsyncSupply" -> Shape.SUPPLY;
            case "AsyncRun", "UniRun", "BiRun" -> Shape.RUN;
            case "UniApply" -> Shape.APPLY;
            case "UniAccept" -> Shape.ACCEPT;
            case "UniCompose" -> Shape.COMPOSE;
            case "BiApply" -> Shape.COMBINE;
            case "BiAccept" -> Shape.ACCEPT_BOTH;
            default -> null;
        };
        return new NodeType(
                name,
                type.getSuperclass() != ForkJoinTask.class,
                shape,
                name.contains("Compose"),
                name.endsWith("Handle") || name.endsWith("WhenComplete") || name.endsWith("Exceptionally"));
    }
}
