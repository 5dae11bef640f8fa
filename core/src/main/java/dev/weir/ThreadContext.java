package dev.weir;

/**
 * Thread-bound state that can always be read, hidden and put back, such as a trace or a login. This is for frameworks;
 * an application adds a {@link ContextPropagator}.
 *
 * <p>Unlike a propagator, it may be nested, and used on a thread that is not the pool's. A pool installs it outside the
 * propagators, and never carries it into a periodic run.
 */
public interface ThreadContext {

    /**
     * Captures the part of the state that crosses threads.
     *
     * @param task what to run later, on any thread
     * @return a task that installs what was captured, runs {@code task}, and restores what its thread had; or
     *     {@code task} itself if no part of the state crosses threads
     */
    Runnable carry(Runnable task);

    /**
     * Runs another user's work on this thread. All of the state is hidden from it, and is back afterwards.
     *
     * @param task what to run now
     */
    void runHidden(Runnable task);

    /**
     * Runs this thread's own work, as under {@code caller-runs}. It sees all of the state, and what it changes or clears
     * is back afterwards.
     *
     * @param task what to run now
     */
    void runAndRestore(Runnable task);
}
