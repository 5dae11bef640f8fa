package dev.weir.internal.monitor;

import dev.weir.Finding;
import dev.weir.Outcome;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.snapshot.FindingValues;
import dev.weir.internal.stats.Statistics;
import dev.weir.internal.time.Clock;
import dev.weir.internal.worker.WorkerState;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Tasks have wanted a thread for five seconds, none has finished, and every {@link Run} is overdue. It lasts until a task
 * finishes or none waits. One that is cancelled or times out has not finished.
 */
final class StallDetector implements Detector {

    private static final long WANTED_FOR = TimeUnit.MILLISECONDS.toNanos(2500);

    private final PoolView view;
    private final TaskSamples samples;
    private final Impact impact;
    private long finished = -1;
    private long offered;
    private long wantedAt = -2 * WANTED_FOR;
    private long stillSince;
    private long dueAt = Clock.NEVER;
    private long describedAt;
    private long lookedAt;

    // The last long wait for a task to finish.
    private long endedAt;
    private long lasted;

    StallDetector(PoolView view, TaskSamples samples, Impact impact) {
        this.view = view;
        this.samples = samples;
        this.impact = impact;
    }

    @Override
    public @Nullable Finding check(long now, long watchedSince, @Nullable Finding current) {
        long previousLook = lookedAt; // The timer rests while the pool is idle, and that time is nobody's run time.
        lookedAt = now;
        Statistics statistics = view.pool().statistics();
        Map<Outcome, Long> outcomes = statistics.outcomes();
        long finishedNow = outcomes.getOrDefault(Outcome.SUCCEEDED, 0L) + outcomes.getOrDefault(Outcome.FAILED, 0L);
        boolean progress = finishedNow != finished;
        finished = finishedNow;
        long asked = Clock.nanos(view.limits().settings().downAfterStall());
        wantedAt = isThreadWanted(asked != Clock.NEVER) ? now : wantedAt;
        List<WorkerState> occupied = progress ? List.of() : samples.occupied();
        if (progress || view.isPaused() || now - wantedAt > (occupied.isEmpty() ? 0 : WANTED_FOR)) {
            if (progress && stillSince != 0 && previousLook - stillSince >= Run.SHORTEST) {
                endedAt = now;
                lasted = previousLook - stillSince;
            }
            stillSince = 0;
            dueAt = Clock.NEVER;
            return null;
        }
        if (current == null) {
            stillSince = Math.max(stillSince == 0 ? now : stillSince, watchedSince);
            // If one stall follows another at once, the tasks do end, and that is how long they now take.
            long least = Math.max(Run.SHORTEST, stillSince - endedAt < Run.SHORTEST ? 3 * lasted : 0);
            dueAt = stillSince + Math.min(asked, least);
            long lastStart = 0;
            for (Run run : Run.of(occupied, statistics, watchedSince)) {
                dueAt = Math.max(dueAt, run.startedAt() + Math.min(asked, run.overdueAfter()));
                lastStart = Math.max(lastStart, run.startedAt());
            }
            if (now < dueAt || wantedAt != now) {
                return null;
            }
            stillSince = Math.max(stillSince, lastStart);
        }
        if (current != null && now - describedAt < TaskSamples.STACKS_KEEP) {
            return current;
        }
        describedAt = now;
        return new FindingValues(
                view.pool().name(),
                Finding.Kind.STALLED,
                current == null ? Clock.toInstant(stillSince) : current.since(),
                "Tasks wait and none has finished for " + Clock.format(now - stillSince) + " (" + view.read() + ").",
                Advice.CALL_TIMEOUT.text,
                samples.describe(occupied, now),
                samples.queuedNames());
    }

    boolean isStalled(long now) {
        return dueAt <= now;
    }

    /** Whether the pool is stalled, is about to be or has just been, so that no other finding need report the same cause. */
    boolean isNear(long now) {
        return dueAt - now <= Run.SHORTEST || now - endedAt < WANTED_FOR;
    }

    /**
     * Callers that time out or are refused leave the queue empty, but they wanted a thread all the same. A pool with a free
     * thread can still serve others, so it is stalled only for a user who has asked to know when nothing finishes.
     */
    private boolean isThreadWanted(boolean asked) {
        long before = offered;
        offered = view.submitted();
        return !view.isQueueEmpty()
                || ((asked || impact.isEveryThreadTaken())
                        && ((offered != before && view.isAllBusy())
                                || view.heldBack() > 0
                                || impact.anyWaitsForAKey()));
    }
}
