package dev.weir.internal.snapshot;

import dev.weir.Finding;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values of a {@link Finding}, and of the types nested in it. */
public record FindingValues(
        String pool,
        Finding.Kind kind,
        Instant since,
        String evidence,
        String advice,
        List<RunningTask> running,
        List<NameCount> queued)
        implements Finding {

    public FindingValues {
        running = List.copyOf(running);
        queued = List.copyOf(queued);
    }

    public record RunningTaskValues(
            @Nullable String id,
            String name,
            String thread,
            Duration age,
            @Nullable String serialKey,
            Map<String, String> mdc,
            List<StackTraceElement> stack)
            implements RunningTask {

        public RunningTaskValues {
            stack = List.copyOf(stack);
        }

        /** For a thread in a callback, or for a task that was seen some time ago. */
        public RunningTaskValues(String name, String thread, Duration age, List<StackTraceElement> stack) {
            this(null, name, thread, age, null, Map.of(), stack);
        }
    }
}
