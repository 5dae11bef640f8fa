package dev.weir;

/**
 * Carries thread-bound context from the code that submits a task to the thread that runs it. The MDC needs none: every
 * pool carries it.
 *
 * <p>Both methods capture on the calling thread. What they return installs the context, runs the task once on the same
 * thread, and restores what that thread had.
 */
@FunctionalInterface
public interface ContextPropagator {

    /** Called where a task is submitted, or where a stage of a pool's future is declared. */
    Runnable wrap(Runnable task);

    /**
     * Called for a dependent stage of a future that no pool made. Whichever thread completes the source hands such a
     * stage over, and that thread may be serving another user. Carry tracing here, and never a login.
     */
    default Runnable wrapForeignStage(Runnable task) {
        return task;
    }
}
