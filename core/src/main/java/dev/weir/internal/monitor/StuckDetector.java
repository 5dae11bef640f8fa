package dev.weir.internal.monitor;

import dev.weir.Finding;
import dev.weir.Finding.NameCount;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.snapshot.FindingValues;
import dev.weir.internal.task.Items;
import dev.weir.internal.time.Clock;
import dev.weir.internal.worker.WorkerState;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some {@link Run}s are overdue and have an {@link Impact}, or their number keeps growing. */
final class StuckDetector implements Detector {

    private final PoolView view;
    private final TaskSamples samples;
    private final Impact impact;
    private final StallDetector stall;
    private final CountTrend trend = new CountTrend();
    private final MainCause mainCause = new MainCause();
    private long describedAt;

    StuckDetector(PoolView view, TaskSamples samples, Impact impact, StallDetector stall) {
        this.view = view;
        this.samples = samples;
        this.impact = impact;
        this.stall = stall;
    }

    @Override
    public @Nullable Finding check(long now, long watchedSince, @Nullable Finding current) {
        if (current != null && now - describedAt < TaskSamples.STACKS_KEEP) {
            return current;
        }
        List<Run> runs = samples.runningFor(Run.SHORTEST, now).isEmpty()
                ? List.of()
                : Run.of(samples.occupied(), view.pool().statistics(), current == null ? watchedSince : 0);
        List<Run> overdue = runs.stream().filter(run -> run.isOverdue(now)).toList();
        // Runs of a name that has never finished may be connections, which also grow in number.
        List<Run> unusual = overdue.stream().filter(Run::known).toList();
        boolean growing = trend.update(unusual.size(), now);
        List<Run> awaited = impact.awaited(overdue, now);
        if (overdue.isEmpty() || (current == null && stall.isNear(now))) {
            return null;
        }
        Collection<Run> stuck = view.isPaused() ? List.of() : impact.blockers(runs, now);
        String harm = "Other tasks wait behind them.";
        if (stuck.isEmpty()) {
            stuck = awaited;
            harm = "Callers wait for them.";
        }
        if (stuck.isEmpty() && growing) {
            stuck = unusual;
            harm = "Their number keeps growing.";
        }
        return stuck.isEmpty() ? null : describe(stuck, harm, now, current);
    }

    private Finding describe(Collection<Run> stuck, String harm, long now, @Nullable Finding current) {
        describedAt = now;
        List<WorkerState> workers = stuck.stream().map(Run::worker).toList();
        NameCount most = TaskSamples.count(workers.stream().map(worker -> Items.nameOf(worker.item(), view.pool())))
                .get(0);
        boolean calls = stuck.stream().allMatch(Run::isCall);
        var starts = stuck.stream().mapToLong(Run::startedAt).summaryStatistics();
        return new FindingValues(
                view.pool().name(),
                Finding.Kind.STUCK,
                mainCause.since(current, most.name(), starts.getMin(), now),
                stuck.size() + " of " + Math.max(view.limits().threads(), stuck.size())
                        + (calls ? " callers " : " workers ")
                        + (stuck.size() == 1 ? "has" : "have") + " been in one " + (calls ? "call" : "task") + " for "
                        + Clock.format(now - starts.getMax()) + " or more, " + most.count() + " of them in '"
                        + most.name() + "'."
                        + samples.mainGroup(
                                "those tasks", stuck.stream().map(Run::task).toList())
                        + " " + harm,
                Advice.CALL_TIMEOUT.text,
                samples.describe(workers, now),
                samples.queuedNames());
    }

    @Override
    public long hold() {
        return LONG_HOLD;
    }
}
