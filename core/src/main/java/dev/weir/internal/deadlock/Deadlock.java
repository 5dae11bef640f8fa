package dev.weir.internal.deadlock;

import dev.weir.internal.worker.Wait;
import dev.weir.internal.worker.WorkerState;
import java.util.List;

/**
 * A wait that closed a cycle.
 *
 * @param waiter the thread that waited
 * @param taskName what it was running
 * @param startedAt since when
 * @param stack its stack, from the waiting line of code outwards
 * @param awaited the names of the queued tasks in the way
 * @param resolution what was done about it, as the end of a sentence
 */
public record Deadlock(
        WorkerState waiter,
        String taskName,
        long startedAt,
        List<StackTraceElement> stack,
        List<String> awaited,
        String resolution) {

    /** Whether it was only reported, and the thread still waits. */
    public boolean isOngoing() {
        Wait wait = waiter.currentWait();
        return wait != null && wait.isReported();
    }
}
