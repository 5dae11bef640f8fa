package dev.weir.internal.monitor;

import dev.weir.Finding;
import dev.weir.Finding.NameCount;
import dev.weir.Histogram;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.snapshot.FindingValues;
import dev.weir.internal.time.Clock;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Work is late: the pool has been falling behind for some seconds, or a periodic task keeps missing its turn. */
final class BacklogDetector implements Detector {

    private final PoolView view;
    private final TaskSamples samples;
    private final Impact impact;
    private final LateRuns lateRuns;
    private final WaitTrend trend = new WaitTrend();
    private final MainCause mainCause = new MainCause();
    private boolean behind;

    BacklogDetector(PoolView view, TaskSamples samples, Impact impact, LateRuns lateRuns) {
        this.view = view;
        this.samples = samples;
        this.impact = impact;
        this.lateRuns = lateRuns;
    }

    @Override
    public @Nullable Finding check(long now, long watchedSince, @Nullable Finding current) {
        long wait = view.isPaused() ? 0 : impact.oldestWait(now);
        Histogram waits = view.pool().statistics().waitTime();
        long lasted = trend.update(
                now,
                new WaitTrend.Reading(
                        wait,
                        view.queued(view.workerCount()),
                        view.submitted() - view.followUps(),
                        waits.count() - waits.countUpTo(Duration.ofNanos(Impact.LONG_WAIT)),
                        impact.lost()));
        Finding late = lateRuns.check(now, watchedSince, current);
        behind = late == null && (lasted >= WaitTrend.LASTS || (behind && current != null));
        // It goes well below where it is raised.
        if (!behind || wait < Impact.LONG_WAIT / 2) {
            return late;
        }
        NameCount holder = samples.holder();
        return new FindingValues(
                view.pool().name(),
                Finding.Kind.BACKLOG,
                mainCause.since(current, holder == null ? null : holder.name(), now - lasted, now),
                "Work has come faster than it is done, and the oldest task has waited " + Clock.format(wait) + " ("
                        + view.read() + ")." + samples.mainWaitingGroup() + samples.describe(holder),
                (impact.isEveryThreadTaken() ? Advice.MORE_THREADS : Advice.SEND_LESS).text + " "
                        + Advice.SHORT_QUEUE_TIMEOUT.text,
                List.of(),
                samples.queuedNames());
    }

    @Override
    public long hold() {
        return LONG_HOLD;
    }
}
