package dev.weir;

import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/**
 * Replaces the {@link RejectionPolicy}. It is called on the submitting thread, and not after shutdown.
 *
 * <p>A handler may run the task, hand it on, or throw to the submitter. If it does none of these the task is discarded
 * and its future fails, so no handler can leave a future hanging.
 */
@FunctionalInterface
public interface RejectionHandler {

    /**
     * Decides what becomes of a task. What this throws reaches the submitter.
     *
     * @param task the task that found no slot
     */
    void handle(RejectedTask task);

    /** A task that found no slot. It can be run or handed on once, and only until the handler returns. */
    interface RejectedTask {

        /** {@return the pool and the task's name} */
        TaskInfo info();

        /** {@return the {@code Runnable}, {@code Callable} or {@code Supplier} that was submitted} */
        Object payload();

        /** {@return what {@link RejectionPolicy#ABORT} would throw} */
        RejectedExecutionException reason();

        /**
         * Runs the task on this thread.
         *
         * @throws RejectedExecutionException if the task has to wait for its key or its time
         * @throws IllegalStateException if it has been run, handed on or discarded
         */
        void runHere();

        /**
         * Runs the task on another executor. It is still logged and counted by this pool.
         *
         * @param executor has to run it, throw, or be a Weir pool; one that drops it silently leaves its future
         *     pending
         * @throws RejectedExecutionException if the task has to wait for its key or its time, or the executor rejects
         *     it
         * @throws IllegalStateException if it has been run, handed on or discarded
         */
        void handTo(Executor executor);
    }
}
