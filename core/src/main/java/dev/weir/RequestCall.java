package dev.weir;

import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * For a framework that runs a server's requests with {@link ManagedExecutor#call}. The code that it passes in implements this as well.
 * Applications do not need it.
 */
public interface RequestCall {

    /**
     * {@return the server's threads that the requests of all pools may hold, or null if there is no such limit} A request holds a
     * permit while it waits or runs. No group, and no pool, is given all of them.
     */
    @Nullable
    Semaphore serverThreads();

    /**
     * Called before an exception of the code leaves {@code call}, unless the pool has cancelled the call or timed it out.
     *
     * @param verdict the call is not counted until this is settled
     */
    void threw(Verdict verdict);

    /** Whether an exception was a failure, which is known only once the request has its answer. */
    interface Verdict {

        /**
         * Counts the call. Call this exactly once, on any thread.
         *
         * @param failed false if the answer blames the client
         */
        void settle(boolean failed);
    }
}
