package dev.weir.internal.monitor;

import dev.weir.Finding;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.snapshot.FindingValues;
import dev.weir.internal.time.Clock;
import dev.weir.internal.worker.WorkerState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A task has run for longer than {@code slow-task-after}. */
final class SlowTaskDetector implements Detector {

    private final PoolView view;
    private final TaskSamples samples;
    private final MainCause mainCause = new MainCause();
    private long describedAt;

    SlowTaskDetector(PoolView view, TaskSamples samples) {
        this.view = view;
        this.samples = samples;
    }

    @Override
    public @Nullable Finding check(long now, long watchedSince, @Nullable Finding current) {
        long limit = Clock.nanos(view.limits().settings().slowTaskAfter());
        List<WorkerState> slow = limit == Clock.NEVER ? List.of() : samples.runningFor(limit, now);
        if (slow.isEmpty()) {
            return null;
        }
        if (current != null && now - describedAt < TaskSamples.STACKS_KEEP) {
            return current;
        }
        describedAt = now;
        List<Finding.RunningTask> tasks = samples.describe(slow, now);
        if (tasks.isEmpty()) {
            return current;
        }
        Finding.RunningTask oldest = tasks.get(0);
        return new FindingValues(
                view.pool().name(),
                Finding.Kind.SLOW_TASK,
                mainCause.since(current, oldest.name(), now - oldest.age().toNanos(), now),
                "Task '" + oldest.name() + "' has run for "
                        + Clock.format(oldest.age().toNanos())
                        + ", past the slow-task-after of " + Clock.format(limit)
                        + (slow.size() > 1
                                ? (slow.size() == 2 ? ", as has " : ", as have ") + (slow.size() - 1) + " more."
                                : "."),
                Advice.CALL_TIMEOUT.text,
                tasks,
                List.of());
    }

    @Override
    public long hold() {
        return SHORT_HOLD;
    }
}
