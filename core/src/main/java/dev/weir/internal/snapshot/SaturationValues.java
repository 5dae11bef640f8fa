package dev.weir.internal.snapshot;

import dev.weir.Diagnosis;
import dev.weir.Finding;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of a {@link Diagnosis.Saturation}. */
public record SaturationValues(
        Instant start,
        @Nullable Instant end,
        long turnedAway,
        List<Finding.NameCount> running,
        List<Finding.NameCount> queued)
        implements Diagnosis.Saturation {

    public SaturationValues {
        running = List.copyOf(running);
        queued = List.copyOf(queued);
    }
}
