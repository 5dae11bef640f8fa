package dev.weir.internal.snapshot;

import dev.weir.Finding;
import java.time.Instant;
import java.util.List;

/** The values of a {@link Finding}. */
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
}
