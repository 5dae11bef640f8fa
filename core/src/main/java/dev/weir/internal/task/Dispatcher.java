package dev.weir.internal.task;

import dev.weir.internal.worker.GroupKey;
import dev.weir.internal.worker.Scope;
import dev.weir.internal.worker.WorkerState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a task gets to the queue: directly, behind the other tasks of a key, or by way of a delay. It is all that a
 * task sees of the kernel. For each admitted task, exactly one of {@link #withdrawn} and {@link #finished} is called.
 */
public interface Dispatcher {

    PoolServices pool();

    /** Gives the task a slot and sends it on its way, unless the pool is full or shut down. */
    boolean tryAdmit(Task task);

    /** Frees the slot of a task that ended before it started. */
    void withdrawn(Task task, boolean wasDeferred);

    /** Frees the slot of a task that ran. */
    void finished(Task task);

    /**
     * Lets a task go on that was waiting for this finished one.
     *
     * @param canTakeOver whether this thread will be free in a moment, with no user code in between
     * @return that task, for the caller to run or queue; always null unless it can take over
     */
    default @Nullable Task next(Task finished, boolean canTakeOver) {
        return null;
    }

    default @Nullable GroupKey group() {
        return null;
    }

    default @Nullable Object serialKey() {
        return null;
    }

    /** Whether tasks wait for nothing but a thread, so that any thread may run them at once. */
    default boolean isDirect() {
        return false;
    }

    /** The task that has to end before the deferred ones can go on, if it is not time that they wait for. */
    default @Nullable Task blocker() {
        return null;
    }

    /** The scope that the task runs in, given the one in which it was submitted. */
    default Scope scopeFrom(Scope captured) {
        return captured;
    }

    /** Asks whether a task that was refused a slot may run on some other thread. That takes a place under any cap. */
    default boolean tryRunOutside() {
        return true;
    }

    /** Call before {@link #finished} if the worker will go on to the future's callbacks. */
    default void enterCallbacks(WorkerState worker) {}

    /** Call when the worker has left the task and any callbacks. */
    default void leaveCallbacks() {}

    /** Whether the task may use the slots that follow-ups have beyond the bound, because others' follow-ups have filled the rest. */
    default boolean mayUseExtraSlots() {
        return false;
    }

    /** Call when a task that had no slot has run or is withdrawn. */
    default void endedOutside() {}

    /** Call when a worker is found waiting for the task, which is queued. */
    default void awaited() {}

    /** Whether the task's group holds far more of the pool than the other groups do. */
    default boolean isOfHeavyGroup() {
        return false;
    }

    /** If a cap holds a ready task back: the workers of which one has to finish first. */
    default @Nullable List<WorkerState> heldBackBy() {
        return null;
    }
}
