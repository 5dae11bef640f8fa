package dev.weir;

/**
 * Carries thread-bound context from the code that submits a task to the thread that runs it, as Spring's
 * {@code TaskDecorator} does. The MDC needs none: every pool carries it.
 *
 * <p>Both methods capture on the calling thread. What they return installs the context, runs the task once on the same
 * thread, and then restores or clears. It sees the exception of an {@code execute} task; a future catches any other.
 */
@FunctionalInterface
public interface ContextPropagator {

    /**
     * Called where a task is submitted, or where a stage of a pool's future is declared.
     *
     * @param task the task to wrap
     * @return what the pool runs instead
     */
    Runnable wrap(Runnable task);

    /**
     * Called for a dependent stage of a future that no pool made. Whichever thread completes the source submits such a
     * stage, so it gets that thread's context. If requests share the source, that may be another user's.
     *
     * @param task the stage to wrap
     * @return what the pool runs instead; by default the same as {@link #wrap}
     */
    default Runnable wrapForeignStage(Runnable task) {
        return wrap(task);
    }
}
