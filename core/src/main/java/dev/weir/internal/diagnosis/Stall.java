package dev.weir.internal.diagnosis;

import dev.weir.Finding;
import dev.weir.Outcome;
import dev.weir.internal.engine.Backlog;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.task.Runner;
import dev.weir.internal.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Tasks wait and none finishes, for five seconds or for three times the pool's usual run time if that is longer. */
final class Stall implements Symptom {

    private static final long SHORTEST = TimeUnit.SECONDS.toNanos(5);
    private static final long WANTED_FOR = TimeUnit.MILLISECONDS.toNanos(2500);
    private static final long STACKS_KEEP = TimeUnit.SECONDS.toNanos(1);

    private final Engine engine;
    private final Census census;
    private final Backlog keyed;
    private long finished = -1;
    private long offered;
    private long wantedAt = -2 * WANTED_FOR;
    private long stillSince;
    private long describedAt;

    Stall(Engine engine, Census census, Backlog keyed) {
        this.engine = engine;
        this.census = census;
        this.keyed = keyed;
    }

    @Override
    public @Nullable Finding check(long now, @Nullable Finding standing) {
        Map<Outcome, Long> outcomes = engine.host().statistics().outcomes();
        long finishedNow = outcomes.getOrDefault(Outcome.SUCCEEDED, 0L) + outcomes.getOrDefault(Outcome.FAILED, 0L);
        boolean progress = finishedNow != finished;
        finished = finishedNow;
        long offeredNow = engine.vitals().submitted();
        // Callers that time out or are turned away leave the queue empty, but they wanted a worker all the same.
        if (tasksWait() || (offeredNow != offered && engine.crew().isAllBusy())) {
            wantedAt = now;
        }
        offered = offeredNow;
        if (progress || now - wantedAt > WANTED_FOR) {
            stillSince = 0;
            return null;
        }
        List<Runner> occupied = census.occupied();
        if (occupied.isEmpty() && wantedAt != now) {
            stillSince = 0;
            return null;
        }
        // A task that has started is progress too: the one before it was cancelled or timed out.
        long lastStart = occupied.stream().mapToLong(Runner::startedAt).max().orElse(0);
        stillSince = Math.max(stillSince == 0 ? now : stillSince, lastStart);
        if (now - stillSince < threshold() || (standing == null && wantedAt != now)) {
            return null;
        }
        if (standing != null && now - describedAt < STACKS_KEEP) {
            return standing;
        }
        describedAt = now;
        return new Finding(
                engine.host().name(),
                Finding.Kind.STALLED,
                standing == null ? Clock.toInstant(stillSince) : standing.since(),
                "Tasks wait and none has finished for " + Clock.format(now - stillSince) + " ("
                        + engine.vitals().read() + ").",
                "See in the stacks what the running tasks wait for, and give that call a timeout or set run-timeout.",
                Census.describe(occupied, now),
                census.queuedNames());
    }

    private boolean tasksWait() {
        boolean[] found = {!engine.queue().isEmpty()};
        if (!found[0]) {
            keyed.visit(task -> {
                found[0] = true;
                return false;
            });
        }
        return found[0];
    }

    private long threshold() {
        long usual = engine.host().statistics().runTime().percentile(0.5).toNanos();
        long asked = Clock.nanos(engine.tuning().settings().downAfterStall());
        return Math.min(asked, Math.max(SHORTEST, 3 * usual));
    }
}
