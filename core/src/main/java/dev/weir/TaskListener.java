package dev.weir;

import org.jspecify.annotations.Nullable;

/**
 * Called around each task that runs, on its thread and in its context. What a listener throws is logged, and changes
 * nothing for the task.
 */
public interface TaskListener {

    default void beforeTask(TaskInfo task) {}

    /** Given what the task threw, unwrapped, however the task came in; or null. */
    default void afterTask(TaskInfo task, @Nullable Throwable failure) {}
}
