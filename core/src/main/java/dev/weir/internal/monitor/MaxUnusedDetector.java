package dev.weir.internal.monitor;

import dev.weir.Finding;
import dev.weir.internal.kernel.Limits;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.snapshot.FindingValues;
import dev.weir.internal.time.Clock;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Tasks wait half a second or more while {@code queue-first} holds the pool below its maximum. */
final class MaxUnusedDetector implements Detector {

    private static final long LONG_WAIT = TimeUnit.MILLISECONDS.toNanos(500);

    private final PoolView view;
    private final TaskSamples samples;

    MaxUnusedDetector(PoolView view, TaskSamples samples) {
        this.view = view;
        this.samples = samples;
    }

    @Override
    public @Nullable Finding check(long now, long watchedSince, @Nullable Finding current) {
        Limits limits = view.limits();
        if (limits.threadsFirst() || view.isQueueEmpty() || view.workerCount() >= limits.threads()) {
            return null;
        }
        long age = Math.min(view.oldestWait(now), now - Math.max(watchedSince, view.resumedAt()));
        // It clears well below where it is raised, so that it does not flicker.
        if (age < (current == null ? LONG_WAIT : LONG_WAIT / 4)) {
            return null;
        }
        return new FindingValues(
                view.pool().name(),
                Finding.Kind.MAX_UNUSED,
                current == null ? Clock.toInstant(now - age) : current.since(),
                "The next task has waited " + Clock.format(age) + ", but under growth: queue-first no thread is added"
                        + " until the queue is full (" + view.read() + ").",
                Advice.THREADS_FIRST.text,
                List.of(),
                samples.queuedNames());
    }

    @Override
    public long hold() {
        return SHORT_HOLD;
    }
}
