package dev.weir.internal.diagnosis;

import dev.weir.Finding;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.rescue.Deadlock;
import dev.weir.internal.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reports each deadlock that a waiter found. It is over at once, so the finding stays a while for people to see. */
final class Deadlocks implements Symptom {

    private static final long LINGERS = TimeUnit.SECONDS.toNanos(10);

    private final Engine engine;
    private volatile @Nullable Sighting latest;

    Deadlocks(Engine engine) {
        this.engine = engine;
    }

    void note(Deadlock deadlock, long now) {
        StackTraceElement line =
                deadlock.stack().isEmpty() ? null : deadlock.stack().get(0);
        String awaited = deadlock.awaited().isEmpty()
                ? "a task that waits for it"
                : "the queued task '" + deadlock.awaited().get(0) + "'";
        String evidence = "Task '" + deadlock.taskName() + "' waited for " + awaited + ", which could never have run"
                + (deadlock.obstacle() == null
                        ? "; it was rescued on a stand-in thread."
                        : "; the wait was failed, because " + deadlock.obstacle() + ".");
        engine.host().log().warnAt("a deadlock", line, evidence + " The wait is at " + line);
        var waiter = new Finding.RunningTask(
                deadlock.taskName(),
                deadlock.waiter().thread().getName(),
                Duration.ofNanos(Math.max(0, now - deadlock.startedAt())),
                deadlock.stack());
        latest = new Sighting(now, evidence, waiter, Census.count(deadlock.awaited().stream()));
    }

    @Override
    public @Nullable Finding check(long now, @Nullable Finding standing) {
        Sighting sighting = latest;
        if (sighting == null || now - sighting.at >= LINGERS) {
            return null;
        }
        return new Finding(
                engine.host().name(),
                Finding.Kind.DEADLOCK,
                standing == null ? Clock.toInstant(sighting.at) : standing.since(),
                sighting.evidence,
                "Compose the futures instead of waiting inside a task, or run the awaited tasks on another pool.",
                List.of(sighting.waiter),
                sighting.awaited);
    }

    private record Sighting(long at, String evidence, Finding.RunningTask waiter, List<Finding.NameCount> awaited) {}
}
