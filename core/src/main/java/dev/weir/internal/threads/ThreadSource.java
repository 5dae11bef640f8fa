package dev.weir.internal.threads;

/** Where workers get their threads. This is all that differs between platform, virtual and work-stealing pools. */
public interface ThreadSource {

    /** How long a worker keeps its thread. */
    enum Lifetime {
        /** It sleeps when idle, until its keep-alive runs out. */
        RESIDENT,
        /** It gives the thread back when the queue is empty. */
        WHILE_BUSY,
        /** Each task has a thread of its own. */
        ONE_TASK
    }

    Lifetime lifetime();

    /** Runs the worker on a thread, or throws. */
    void start(Runnable worker);

    /** Runs a compensation thread on a thread beyond the pool's maximum, or throws. */
    default void startCompensation(Runnable compensation) {
        start(compensation);
    }

    default boolean callsUserCode() {
        return false;
    }

    /** Whether the current thread is one of this source's although it is running no worker. */
    default boolean ownsCurrentThread() {
        return false;
    }

    /** How many threads there are, given the number of workers. */
    default int threads(int workers) {
        return workers;
    }

    default void resize(int max) {}

    default void close() {}
}
