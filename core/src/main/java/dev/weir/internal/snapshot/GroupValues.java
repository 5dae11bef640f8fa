package dev.weir.internal.snapshot;

import dev.weir.Diagnosis;
import dev.weir.Priority;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The values of a {@link Diagnosis.Group}. */
public record GroupValues(
        @Nullable String key,
        @Nullable String mdcKey,
        Priority priority,
        int threads,
        int backlog,
        Duration meanWait,
        long rejected)
        implements Diagnosis.Group {}
