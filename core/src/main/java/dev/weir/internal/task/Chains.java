package dev.weir.internal.task;

import dev.weir.internal.worker.WorkerState;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Marks a stage that the worker which has completed its source may take next. Call before the stage is offered. */
@SuppressWarnings("ReferenceEquality")
public final class Chains {

    private Chains() {}

    /** For a stage of a pool's future. {@code lastOf} is the future for which nothing else is left to run, if there is one. */
    public static void follow(Task stage, @Nullable Future<?> lastOf) {
        if (lastOf != null && takeFutureInCompletion(stage) == lastOf) {
            stage.followOnWorker();
        }
    }

    /** For a stage that one of these JDK-made sources has just fired. Only a source's first stage asks, so its dependents are counted once. */
    public static void followIfLast(
            Task stage, @Nullable CompletableFuture<?> source, @Nullable CompletableFuture<?> second) {
        if (takeFutureInCompletion(stage) instanceof CompletableFuture<?> done
                && (done == source || done == second)
                && done.getNumberOfDependents() == 0) {
            stage.followOnWorker();
        }
    }

    private static @Nullable Object takeFutureInCompletion(Task stage) {
        WorkerState worker = WorkerState.current();
        return worker != null && worker.pool().equals(stage.pool().id())
                ? worker.pendingStages().takeFuture()
                : null;
    }
}
