package dev.weir.internal.sizing;

import dev.weir.Diagnosis;
import dev.weir.Outcome;
import dev.weir.internal.kernel.Limits;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.snapshot.DecisionValues;
import dev.weir.internal.stats.Statistics;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.TimerTask;
import java.time.Instant;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Samples an adaptive pool for its {@link LimitController}, and applies the answer. It reads the statistics that the pool keeps
 * anyway, so tasks pay nothing for it. Only the timer's thread writes here.
 */
public final class AdaptiveLimit implements TimerTask {

    private static final int DECISIONS_KEPT = 20;

    private final PoolView view;
    private final Statistics statistics;
    private final IntConsumer setLimit;
    private volatile List<Diagnosis.Decision> decisions = List.of();

    /** Null while the pool is not adaptive. */
    private @Nullable LimitController controller;

    // At the last sample.
    private long sampledAt;
    private Runs runs = Runs.NONE;
    private long failed;
    private boolean idle;

    public AdaptiveLimit(PoolView view, IntConsumer setLimit) {
        this.view = view;
        this.statistics = view.pool().statistics();
        this.setLimit = setLimit;
    }

    @Override
    public long run(long now) {
        Limits limits = view.limits();
        if (!limits.settings().adaptive()) {
            controller = null;
            return Clock.NEVER;
        }
        if (controller == null) {
            controller = new LimitController(limits.threads(), limits.settings().maxSize(), this::note);
            takeSample(now, limits);
        } else if (now - sampledAt >= Limits.ADAPTIVE_TICK) {
            update(controller, now, limits);
        }
        // Each submission wakes the timer, so an idle pool needs no ticks.
        return idle && (view.isPaused() || !view.isWorking()) ? Clock.NEVER : sampledAt + Limits.ADAPTIVE_TICK;
    }

    private void update(LimitController active, long now, Limits limits) {
        int max = limits.settings().maxSize();
        long lastTick = now - Limits.ADAPTIVE_TICK;
        if (idle && lastTick > sampledAt) {
            active.update(new Sample(lastTick, Clock.wallTime(), lastTick - sampledAt, Runs.NONE, 0, 0, false), max);
            sampledAt = lastTick;
        }
        int limit = active.update(takeSample(now, limits), max);
        if (limit != limits.threads()) {
            setLimit.accept(limit);
        }
    }

    private Sample takeSample(long now, Limits limits) {
        long elapsed = now - sampledAt;
        int running = view.busyWorkers();
        long waiting = waiting(limits, running);
        Runs runsNow = Runs.of(statistics);
        long failedNow = statistics.count(Outcome.FAILED);
        Runs ended = runsNow.minus(runs);
        if (view.isHighRate()) {
            // Few tasks are timed, and the pool's own work is a large part of each. So the threads' time is shared out.
            ended = Runs.alike(ended.succeeded(), failedNow - failed, (double) Math.max(1, running) * elapsed);
        }
        sampledAt = now;
        runs = runsNow;
        failed = failedNow;
        idle = running == 0 && waiting == 0 && ended.count() == 0;
        return new Sample(now, Clock.wallTime(), elapsed, ended, running, waiting, waiting > 0 && isLate(now, limits));
    }

    private long waiting(Limits limits, int running) {
        // A worker in a future's callback holds no slot, so the count of slots can miss the task that waits for it.
        int atLeast = running >= limits.threads() && !view.isQueueEmpty() ? 1 : 0;
        return view.isPaused() ? 0 : Math.max(atLeast, view.queued(limits.threads()) - view.deferred());
    }

    private boolean isLate(long now, Limits limits) {
        return limits.queueTimeout() != Clock.NEVER && view.oldestWait(now) > limits.queueTimeout() / 3;
    }

    private void note(Change change) {
        Diagnosis.Decision latest = new DecisionValues(Instant.now(), change.from(), change.to(), change.reason());
        decisions = Stream.concat(Stream.of(latest), decisions.stream())
                .limit(DECISIONS_KEPT)
                .toList();
    }

    /** Latest first. */
    public List<Diagnosis.Decision> decisions() {
        return view.limits().settings().adaptive() ? decisions : List.of();
    }
}
