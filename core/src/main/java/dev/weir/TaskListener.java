package dev.weir;

import org.jspecify.annotations.Nullable;

/**
 * Called around each task that runs, on its thread and in its context. What a listener throws is logged, and changes
 * nothing for the task.
 */
public interface TaskListener {

    /**
     * Called just before the task, on its thread.
     *
     * @param task the pool and the task's name
     */
    default void beforeTask(TaskInfo task) {}

    /**
     * Called just after the task, on its thread, and before a future of the pool's ends.
     *
     * @param task the pool and the task's name
     * @param failure what the task threw, unwrapped, however it came in; or null
     */
    default void afterTask(TaskInfo task, @Nullable Throwable failure) {}

    /**
     * Called in place of the other two for each task that never ran. The thread has the task's MDC, and may be the
     * submitter's or one of the pool's.
     *
     * @param task the pool and the task's name
     * @param outcome why it did not run: it was cancelled, rejected, discarded, evicted, expired or abandoned
     */
    default void dropped(TaskInfo task, Outcome outcome) {}
}
