package dev.weir;

import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/**
 * Takes the place of the {@link RejectionPolicy}. It is called on the submitting thread, and not after shutdown.
 *
 * <p>A handler may run the task, hand it on, or throw to the submitter. If it does none of these the task is discarded
 * and its future fails, so no handler can leave a future hanging.
 */
@FunctionalInterface
public interface RejectionHandler {

    void handle(RejectedTask task);

    /** A task that found no place. It can be run or handed on once, and only until the handler returns. */
    interface RejectedTask {

        /** The pool and the task's name. */
        TaskInfo info();

        /** The {@code Runnable}, {@code Callable} or {@code Supplier} that was submitted. */
        Object payload();

        /** What {@link RejectionPolicy#ABORT} would throw. */
        RejectedExecutionException reason();

        /**
         * Runs the task on this thread.
         *
         * @throws RejectedExecutionException if the task has to wait for its key or its time
         */
        void runHere();

        /**
         * Runs the task on another executor. It is still logged and counted by this pool. The executor has to run
         * it, throw, or be a Weir pool: one that drops it silently leaves its future pending.
         *
         * @throws RejectedExecutionException if the task has to wait for its key or its time
         */
        void handTo(Executor executor);
    }
}
