package dev.weir;

/** Where a task goes when every thread is busy and the pool is at its core size. */
public enum Growth {
    /** To the queue; threads are added only once that is full. This is the JDK's order. */
    QUEUE_FIRST,
    /** To a new thread; tasks are queued only once the pool is at its maximum. */
    THREADS_FIRST
}
