package dev.weir.internal.snapshot;

import dev.weir.Outcome;
import dev.weir.PoolSnapshot;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** The values of a {@link PoolSnapshot.Tasks}. */
public record TaskValues(long submitted, Map<Outcome, Long> outcomes, long callerRuns, long rescued)
        implements PoolSnapshot.Tasks {

    public TaskValues {
        outcomes = Collections.unmodifiableMap(new TreeMap<>(outcomes));
    }
}
