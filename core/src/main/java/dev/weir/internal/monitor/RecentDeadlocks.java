package dev.weir.internal.monitor;

import dev.weir.Finding;
import dev.weir.internal.deadlock.Deadlock;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.snapshot.FindingValues;
import dev.weir.internal.snapshot.FindingValues.RunningTaskValues;
import dev.weir.internal.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Reports each deadlock that a waiter found. Most are over at once, so the finding stays a while for people to see. */
final class RecentDeadlocks implements Detector {

    private static final long LINGERS = TimeUnit.SECONDS.toNanos(10);

    private final PoolView view;
    private volatile @Nullable Seen latest;

    RecentDeadlocks(PoolView view) {
        this.view = view;
    }

    void note(Deadlock deadlock, long now) {
        StackTraceElement line =
                deadlock.stack().isEmpty() ? null : deadlock.stack().get(0);
        String awaited = deadlock.awaited().isEmpty()
                ? "a task that waits for it"
                : "the queued task '" + deadlock.awaited().get(0) + "'";
        String evidence = "Task '" + deadlock.taskName() + "' waited for " + awaited + ", which could never have run; "
                + deadlock.resolution() + ".";
        view.pool().log().warnAt("a deadlock", line, evidence + " The wait is at " + line);
        var waiter = new RunningTaskValues(
                deadlock.taskName(),
                deadlock.waiter().thread().getName(),
                Duration.ofNanos(Math.max(0, now - deadlock.startedAt())),
                deadlock.stack());
        latest = new Seen(now, deadlock::isOngoing, evidence, waiter, TaskSamples.count(deadlock.awaited().stream()));
    }

    @Override
    public @Nullable Finding check(long now, long watchedSince, @Nullable Finding current) {
        Seen seen = latest;
        if (seen == null || (now - seen.at >= LINGERS && !seen.ongoing.getAsBoolean())) {
            return null;
        }
        return new FindingValues(
                view.pool().name(),
                Finding.Kind.DEADLOCK,
                current == null ? Clock.toInstant(seen.at) : current.since(),
                seen.evidence,
                Advice.COMPOSE.text,
                List.of(seen.waiter),
                seen.awaited);
    }

    private record Seen(
            long at,
            BooleanSupplier ongoing,
            String evidence,
            Finding.RunningTask waiter,
            List<Finding.NameCount> awaited) {}
}
