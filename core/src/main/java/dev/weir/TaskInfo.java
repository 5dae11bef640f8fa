package dev.weir;

import dev.weir.internal.naming.TaskClass;
import dev.weir.internal.task.Task;
import dev.weir.internal.worker.WorkerState;

/**
 * Names a task.
 *
 * @param pool the pool's name
 * @param name the name given to {@link ManagedExecutor#named}, or else that of {@link #nameOf}
 */
public record TaskInfo(String pool, String name) {

    /**
     * The name of a task that was given none.
     *
     * @param task a {@code Runnable}, a {@code Callable} or a function
     * @return the name of its class, or for a lambda such as {@code OrderService.load}; if it wraps another task, that one's
     */
    public static String nameOf(Object task) {
        return TaskClass.of(TaskClass.namingClass(task)).name();
    }

    /**
     * The same from a class alone, which cannot tell what a wrapper wraps.
     *
     * @param type the task's class
     * @return its name
     */
    public static String nameOf(Class<?> type) {
        return TaskClass.of(type).name();
    }

    /**
     * Tells the task or call on this thread why it was interrupted, even after its code has cleared the flag.
     *
     * @return whether its pool interrupts it, for {@code run-timeout} or to cancel it; false outside any
     */
    public static boolean isInterruptedByPool() {
        WorkerState worker = WorkerState.current();
        return worker != null && worker.item() instanceof Task task && !task.canBecomeOverdue();
    }
}
