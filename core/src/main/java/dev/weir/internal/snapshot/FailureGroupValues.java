package dev.weir.internal.snapshot;

import dev.weir.Diagnosis;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of a {@link Diagnosis.FailureGroup}. */
public record FailureGroupValues(
        String taskName,
        String exception,
        long count,
        Instant first,
        Instant last,
        @Nullable String message,
        List<StackTraceElement> stack)
        implements Diagnosis.FailureGroup {

    public FailureGroupValues {
        stack = List.copyOf(stack);
    }
}
