package dev.weir.internal.snapshot;

import dev.weir.Finding;
import dev.weir.Histogram;
import dev.weir.Outcome;
import dev.weir.PoolSettings;
import dev.weir.PoolSnapshot;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The values of a {@link PoolSnapshot}, and of the types nested in it. */
public record SnapshotValues(
        String name,
        State state,
        PoolSettings settings,
        PoolSnapshot.Threads threads,
        PoolSnapshot.Queue queue,
        Tasks tasks,
        Histogram waitTime,
        Histogram runTime,
        List<Finding> findings)
        implements PoolSnapshot {

    public SnapshotValues {
        findings = List.copyOf(findings);
    }

    public record ThreadValues(int size, int active, int largest, int limit) implements PoolSnapshot.Threads {}

    public record QueueValues(int size, int remaining, Duration oldestAge) implements PoolSnapshot.Queue {}

    public record TaskValues(long submitted, Map<Outcome, Long> outcomes, long callerRuns, long rescued)
            implements PoolSnapshot.Tasks {

        public TaskValues {
            outcomes = Collections.unmodifiableMap(new TreeMap<>(outcomes));
        }
    }
}
