package dev.weir.model;

import dev.weir.Outcome;
import dev.weir.PoolSnapshot.State;
import java.util.List;
import java.util.Map;

/**
 * All that can be seen of a pool and its tasks. The model and the real pool each give one, and they have to be equal.
 *
 * @param threads 0 for a pool that borrows its threads
 * @param load the live numbers that messages give, which are the last to move when a task ends
 * @param outcomes without those that never happened
 * @param logged how many errors are in the log
 */
record View(
        State state,
        int threads,
        int active,
        int queued,
        int remaining,
        String load,
        long submitted,
        Map<Outcome, Long> outcomes,
        long callerRuns,
        long logged,
        List<OfTask> tasks) {

    record OfTask(int starts, boolean interrupted, Result result) {}

    /** What the submitter holds. */
    enum Result {
        NO_FUTURE,
        THROWN_AT_SUBMITTER,
        PENDING,
        VALUE,
        OWN_EXCEPTION,
        REJECTION,
        CANCELLED
    }
}
