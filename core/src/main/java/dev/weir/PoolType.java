package dev.weir;

/** What kind of pool this is. Fixed, single and cached pools are {@link #STANDARD} ones with the right sizes. */
public enum PoolType {
    /** Runs tasks in the order of arrival. */
    STANDARD,
    /** Also runs tasks after a delay or periodically: a {@link ManagedScheduledExecutor}. */
    SCHEDULED,
    /** Runs tasks inside a {@code ForkJoinPool} of its own, so that their subtasks and parallel streams stay there. */
    WORK_STEALING
}
