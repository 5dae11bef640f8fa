package dev.weir.internal.snapshot;

import dev.weir.Diagnosis;
import dev.weir.Finding;
import dev.weir.Histogram;
import dev.weir.Outcome;
import dev.weir.Priority;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The values of a {@link Diagnosis}, and of the types nested in it. */
public record DiagnosisValues(
        List<TaskName> taskNames,
        List<FailureGroup> failures,
        List<Saturation> saturations,
        @Nullable Sizing sizing,
        List<Group> groups,
        List<Decision> decisions)
        implements Diagnosis {

    public DiagnosisValues {
        taskNames = List.copyOf(taskNames);
        groups = List.copyOf(groups);
        failures = List.copyOf(failures);
        saturations = List.copyOf(saturations);
    }

    public record DecisionValues(Instant time, int from, int to, String reason) implements Decision {}

    public record GroupValues(
            @Nullable String key,
            @Nullable String mdcKey,
            Priority priority,
            int threads,
            int backlog,
            Duration meanWait,
            long rejected)
            implements Group {}

    public record TaskNameValues(String name, Map<Outcome, Long> outcomes, Histogram waitTime, Histogram runTime)
            implements TaskName {

        public TaskNameValues {
            outcomes = Collections.unmodifiableMap(new TreeMap<>(outcomes));
        }
    }

    public record FailureGroupValues(
            String taskName,
            String exception,
            long count,
            Instant first,
            Instant last,
            @Nullable String message,
            List<StackTraceElement> stack,
            Map<String, List<String>> mdc)
            implements FailureGroup {

        public FailureGroupValues {
            stack = List.copyOf(stack);
            mdc = Collections.unmodifiableMap(mdc);
        }
    }

    public record SaturationValues(
            Instant start,
            @Nullable Instant end,
            long turnedAway,
            List<Finding.NameCount> running,
            List<Finding.NameCount> queued)
            implements Saturation {

        public SaturationValues {
            running = List.copyOf(running);
            queued = List.copyOf(queued);
        }
    }

    public record SizingValues(
            double arrivalsPerSecond,
            double meanRunSeconds,
            @Nullable StackTraceElement waitsAt) implements Sizing {

        @Override
        public double busyThreads() {
            return arrivalsPerSecond * meanRunSeconds;
        }

        @Override
        public String arithmetic() {
            return String.format(
                    Locale.ROOT,
                    "%.1f tasks/s x %.2f ms = %.1f busy threads.",
                    arrivalsPerSecond,
                    1000 * meanRunSeconds,
                    busyThreads());
        }
    }
}
