package dev.weir.internal.snapshot;

import dev.weir.Diagnosis;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The values of a {@link Diagnosis.Sizing}. */
public record SizingValues(
        double arrivalsPerSecond,
        double meanRunSeconds,
        @Nullable StackTraceElement waitsAt) implements Diagnosis.Sizing {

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
