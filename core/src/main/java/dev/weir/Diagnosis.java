package dev.weir;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The detail behind a {@link PoolSnapshot}. Every list is capped.
 *
 * @param taskNames who uses the pool, busiest first; names past the cap share the entry {@link #OTHER_NAMES}
 * @param failures the recent failures, latest first
 * @param saturations the last few times that the pool was full, latest first
 * @param sizing how large the pool should be, or null on too little data
 */
public record Diagnosis(
        List<TaskName> taskNames,
        List<FailureGroup> failures,
        List<Saturation> saturations,
        @Nullable Sizing sizing) {

    /** Stands for all the task names past the cap. */
    public static final String OTHER_NAMES = "(other)";

    public Diagnosis {
        taskNames = List.copyOf(taskNames);
        failures = List.copyOf(failures);
        saturations = List.copyOf(saturations);
    }

    /** The tasks of one name since the pool was built, with a count for every outcome. */
    public record TaskName(String name, Map<Outcome, Long> outcomes, Histogram waitTime, Histogram runTime) {

        public TaskName {
            outcomes = Map.copyOf(outcomes);
        }
    }

    /**
     * Failures with one task name, exception class and throw site.
     *
     * @param message that of the latest one logged in full; it may hold private data
     * @param stack likewise, from the throw site outwards
     */
    public record FailureGroup(
            String taskName,
            String exception,
            long count,
            Instant first,
            Instant last,
            @Nullable String message,
            List<StackTraceElement> stack) {

        public FailureGroup {
            stack = List.copyOf(stack);
        }
    }

    /**
     * A spell of being full, with who held the workers and the queue as it began.
     *
     * @param end null while it lasts
     * @param turnedAway how many submissions found no place
     */
    public record Saturation(
            Instant start,
            @Nullable Instant end,
            long turnedAway,
            List<Finding.NameCount> running,
            List<Finding.NameCount> queued) {

        public Saturation {
            running = List.copyOf(running);
            queued = List.copyOf(queued);
        }
    }

    /**
     * A size worked out from the recent load.
     *
     * @param cpuShare the part of the run time spent on a processor, from 0 to 1
     * @param arithmetic how {@code threads} follows from the other numbers
     */
    public record Sizing(
            int threads, double arrivalsPerSecond, double meanRunSeconds, double cpuShare, String arithmetic) {}
}
