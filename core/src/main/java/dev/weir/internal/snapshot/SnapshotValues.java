package dev.weir.internal.snapshot;

import dev.weir.Finding;
import dev.weir.Histogram;
import dev.weir.PoolSettings;
import dev.weir.PoolSnapshot;
import java.util.List;

/** The values of a {@link PoolSnapshot}. */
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
}
