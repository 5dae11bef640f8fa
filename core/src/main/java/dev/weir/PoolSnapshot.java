package dev.weir;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A pool's numbers at one moment. They are read without stopping the pool, so they add up exactly only at rest.
 *
 * @param waitTime from submission, or from becoming due, to the start, since the pool was built
 * @param runTime from the start to the end, since the pool was built
 * @param findings what is wrong now
 */
public record PoolSnapshot(
        String name,
        State state,
        PoolSettings settings,
        Threads threads,
        Queue queue,
        Tasks tasks,
        Histogram waitTime,
        Histogram runTime,
        List<Finding> findings) {

    public PoolSnapshot {
        findings = List.copyOf(findings);
    }

    /** Whether, at {@code now}, the pool has been stalled for longer than {@code down-after-stall}. */
    public boolean isDown(Instant now) {
        Duration limit = settings.downAfterStall();
        return limit != null
                && findings.stream()
                        .anyMatch(finding -> finding.kind().stopsThePool()
                                && finding.since().plus(limit).isBefore(now));
    }

    /** Where the pool is in its life. */
    public enum State {
        RUNNING,
        /** After {@code shutdown}: finishing what it accepted. */
        DRAINING,
        /** After {@code shutdownNow}: waiting for the interrupted tasks. */
        STOPPING,
        TERMINATED
    }

    /**
     * The pool's threads.
     *
     * @param active those that have a task
     * @param largest the most there have been
     */
    public record Threads(int size, int active, int largest) {}

    /**
     * The tasks that wait: for a thread, for their key or for their time.
     *
     * @param remaining how many more may wait; never negative
     * @param oldestAge how long the next task has waited for a thread; zero with none
     */
    public record Queue(int size, int remaining, Duration oldestAge) {}

    /**
     * Exact counts since the pool was built. Each run of a periodic task counts as a task.
     *
     * @param submitted every task offered, accepted or not
     * @param outcomes a count for every outcome
     * @param callerRuns tasks that found no place and ran elsewhere; each also has an outcome
     * @param rescued tasks run on a stand-in thread to end a deadlock; each also has an outcome
     */
    public record Tasks(long submitted, Map<Outcome, Long> outcomes, long callerRuns, long rescued) {

        public Tasks {
            outcomes = Collections.unmodifiableMap(new TreeMap<>(outcomes));
        }

        public long count(Outcome outcome) {
            return outcomes.getOrDefault(outcome, 0L);
        }

        public long succeeded() {
            return count(Outcome.SUCCEEDED);
        }

        public long failed() {
            return count(Outcome.FAILED);
        }

        public long cancelled() {
            return count(Outcome.CANCELLED);
        }

        public long rejected() {
            return count(Outcome.REJECTED);
        }

        /** The sum of the outcomes, which at rest is {@link #submitted}. */
        public long ended() {
            return outcomes.values().stream().mapToLong(Long::longValue).sum();
        }
    }
}
