package dev.weir.internal.future;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Finds the future on which somebody may be waiting for a task that came through {@code submit} or {@code schedule}. */
public final class CallersFuture {

    private CallersFuture() {}

    public static @Nullable Future<?> in(Runnable task) {
        Future<?> future = Wrappers.futureIn(task);
        if (future instanceof StageHandoff<?> stage) {
            return stage.result();
        }
        if (future == null || !CompletionNodes.isNode(future)) {
            return future;
        }
        CompletableFuture<?> dependent = CompletionNodes.read(future).dependent;
        return dependent == null || JdkStage.isMinimal(dependent) ? null : dependent;
    }
}
