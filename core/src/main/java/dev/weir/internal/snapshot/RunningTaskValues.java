package dev.weir.internal.snapshot;

import dev.weir.Finding;
import java.time.Duration;
import java.util.List;

/** The values of a {@link Finding.RunningTask}. */
public record RunningTaskValues(String name, String thread, Duration age, List<StackTraceElement> stack)
        implements Finding.RunningTask {

    public RunningTaskValues {
        stack = List.copyOf(stack);
    }
}
