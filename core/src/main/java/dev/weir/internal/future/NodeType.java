package dev.weir.internal.future;

import dev.weir.internal.util.PerClass;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinTask;
import org.jspecify.annotations.Nullable;

/**
 * One class of the JDK's {@link CompletionNodes}.
 *
 * @param dependent whether its nodes waited for a source, unlike those of {@code supplyAsync} and {@code runAsync}
 * @param supplier whether the function of one that did not is a {@code Supplier}. It may be a {@code Runnable} as well.
 */
record NodeType(String name, boolean dependent, boolean supplier) {

    private static final PerClass<@Nullable NodeType> ALL = new PerClass<>(type -> {
        String name = type.getName();
        boolean isNode = CompletableFuture.AsynchronousCompletionTask.class.isAssignableFrom(type)
                && name.startsWith("java.util.concurrent.CompletableFuture$");
        return isNode ? new NodeType(name, type.getSuperclass() != ForkJoinTask.class, name.endsWith("Supply")) : null;
    });

    /** Whether its function returns a future, whose result becomes the node's. */
    boolean composes() {
        return name.contains("Compose");
    }

    /** Whether its function is also called if the source fails. */
    boolean handlesFailure() {
        return name.endsWith("Handle") || name.endsWith("WhenComplete") || name.endsWith("Exceptionally");
    }

    /** Null if this is no node. */
    static @Nullable NodeType of(Object task) {
        return task instanceof ForkJoinTask<?> ? ALL.get(task.getClass()) : null;
    }
}
