package dev.weir.internal.snapshot;

import dev.weir.Diagnosis;

/** The values of a {@link Diagnosis.Sizing}. */
public record SizingValues(
        int threads, double arrivalsPerSecond, double meanRunSeconds, double cpuShare, String arithmetic)
        implements Diagnosis.Sizing {}
