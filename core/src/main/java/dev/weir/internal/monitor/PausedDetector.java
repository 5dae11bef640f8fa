package dev.weir.internal.monitor;

import dev.weir.Finding;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.snapshot.FindingValues;
import dev.weir.internal.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A pause is easily forgotten, so it is a finding. */
record PausedDetector(PoolView view, TaskSamples samples) implements Detector {

    @Override
    public @Nullable Finding check(long now, long watchedSince, @Nullable Finding current) {
        if (!view.isPaused()) {
            return null;
        }
        return new FindingValues(
                view.pool().name(),
                Finding.Kind.PAUSED,
                current == null ? Clock.toInstant(now) : current.since(),
                "The pool starts no task (" + view.read() + ").",
                Advice.RESUME.text,
                List.of(),
                samples.queuedNames());
    }
}
