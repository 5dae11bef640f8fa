package dev.weir.internal.monitor;

import dev.weir.Finding;
import dev.weir.Finding.NameCount;
import dev.weir.PoolType;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.snapshot.FindingValues;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A periodic task has been {@linkplain Task#lateAt late} for a second time, or for as long as a first run may take. */
final class LateRuns implements Detector {

    private static final int MAX_VISITED = 128;

    private final PoolView view;
    private final TaskSamples samples;
    private final StallDetector stall;
    private final MainCause mainCause = new MainCause();
    private final Map<String, Sighting> byName = new HashMap<>();
    private long expectedUntil;

    /** @param gap how long after the last late run this one became late, or {@link Clock#NEVER} */
    private record Sighting(long lateAt, long seenAt, long gap) {}

    LateRuns(PoolView view, TaskSamples samples, StallDetector stall) {
        this.view = view;
        this.samples = samples;
        this.stall = stall;
    }

    @Override
    public @Nullable Finding check(long now, long watchedSince, @Nullable Finding current) {
        byName.values().removeIf(sighting -> now - sighting.seenAt > Alarm.SUCCESSION);
        Task first = null;
        for (Task task : lateTasks(now, Math.max(watchedSince, view.resumedAt()))) {
            Sighting before = byName.get(task.label().name());
            long gap = before == null
                    ? Clock.NEVER
                    : before.lateAt == task.lateAt() ? before.gap : Math.max(0, task.lateAt() - before.seenAt);
            byName.put(task.label().name(), new Sighting(task.lateAt(), now, gap));
            if (first == null && (gap != Clock.NEVER || now - task.since() >= Run.SHORTEST_IF_UNKNOWN)) {
                first = task;
                // The cause recurs, and has not gone until it misses its next time.
                expectedUntil = gap == Clock.NEVER ? now : now + gap * 3 / 2 - LONG_HOLD;
            }
        }
        List<NameCount> running = first == null ? List.of() : samples.runningNames();
        if (first == null || running.isEmpty() || (current == null && stall.isStalled(now))) {
            return now < expectedUntil ? current : null;
        }
        String other = running.get(0).name();
        return new FindingValues(
                view.pool().name(),
                Finding.Kind.BACKLOG,
                mainCause.since(current, other, first.since(), now),
                "The periodic task '" + first.label().name() + "' keeps starting late. It has waited "
                        + Clock.format(now - first.since()) + " for a thread, behind '" + other + "'.",
                Advice.THREAD_FOR_EACH_JOB.text,
                samples.describe(samples.occupied(), now, TaskSamples.MAX_LISTED, false),
                List.of(new NameCount(first.label().name(), 1)));
    }

    /** One that waited through a pause of the pool or of the process is late for that reason. */
    private List<Task> lateTasks(long now, long resumedAt) {
        List<Task> late = new ArrayList<>();
        int[] visited = {0};
        if (view.limits().settings().type() == PoolType.SCHEDULED && !view.isPaused()) {
            view.visitQueued(item -> {
                if (item instanceof Task task && task.lateAt() <= now && task.since() >= resumedAt) {
                    late.add(task);
                }
                return ++visited[0] < MAX_VISITED;
            });
        }
        return late;
    }
}
