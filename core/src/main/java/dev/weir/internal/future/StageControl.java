package dev.weir.internal.future;

import dev.weir.internal.task.Task;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Connects cancelling a stage with the task that runs it. Offering the task races with cancelling. Each writes its own field
 * and then reads the other's, so at least one of them stops the task.
 */
abstract class StageControl implements Origin {

    private static final int WANTED = 0;
    private static final int CANCEL = 1;
    private static final int INTERRUPT = 2;

    private volatile @Nullable Task task;
    private volatile int cancellation;

    /** The future that the user holds. It is set before the user gets it, which may be after the task has started. */
    @Nullable
    Future<?> future;

    /** Such a stage runs with no deadline, since the failure may be that one has passed. Set as it is declared. */
    boolean handlesFailure;

    final void offer(TaskSink sink, Task launched) {
        sink.offer(launched);
        task = launched;
        if (cancellation != WANTED) {
            launched.tryCancel(cancellation == INTERRUPT);
        }
    }

    final boolean isWanted() {
        return cancellation == WANTED;
    }

    @Override
    public final boolean tryCancel(boolean interrupt) {
        cancellation = interrupt ? INTERRUPT : CANCEL;
        Task launched = task;
        if (launched != null) {
            launched.tryCancel(interrupt);
        }
        return true;
    }

    /** The task, while it waits or runs. */
    final @Nullable Task unfinishedTask() {
        Task launched = task;
        return launched != null && (launched.isWaiting() || launched.worker() != null) ? launched : null;
    }
}
