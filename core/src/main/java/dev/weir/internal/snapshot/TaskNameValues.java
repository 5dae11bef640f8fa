package dev.weir.internal.snapshot;

import dev.weir.Diagnosis;
import dev.weir.Histogram;
import dev.weir.Outcome;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** The values of a {@link Diagnosis.TaskName}. */
public record TaskNameValues(String name, Map<Outcome, Long> outcomes, Histogram waitTime, Histogram runTime)
        implements Diagnosis.TaskName {

    public TaskNameValues {
        outcomes = Collections.unmodifiableMap(new TreeMap<>(outcomes));
    }
}
