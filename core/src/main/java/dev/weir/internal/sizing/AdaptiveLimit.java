package dev.weir.internal.sizing;

import dev.weir.Diagnosis;
import dev.weir.Outcome;
import dev.weir.internal.kernel.Limits;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.snapshot.DiagnosisValues.DecisionValues;
import dev.weir.internal.stats.Statistics;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.TimerTask;
import dev.weir.internal.util.ThreadStacks;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Samples an adaptive pool for its {@link LimitController}, and applies the answer. It reads the statistics that the pool keeps
 * anyway, so tasks pay nothing for it. Only the timer's thread writes here.
 *
 * <p>A thread that waits for one of the pool's own futures puts no load on the downstream. So it is left out of the samples, and
 * added to the limit. The JDK's futures do not say what a thread waits for. So while tasks both submit to their own pool and wait on those,
 * the pool is not limited: a cut could leave every thread to a parent.
 */
public final class AdaptiveLimit implements TimerTask {

    private static final int DECISIONS_KEPT = 20;

    /** The limit keeps moving a little, which would push the changes that matter out of the list. */
    private static final double WORTH_NOTING = 1.3;

    /** For this long after a task has submitted another, a join may be for that one. */
    private static final long JOINED_WITHIN = TimeUnit.SECONDS.toNanos(1);

    private final PoolView view;
    private final Statistics statistics;
    private final IntConsumer setLimit;
    private final DoubleConsumer setShownRate;
    private volatile List<Diagnosis.Decision> decisions = List.of();

    /** Null while the pool is not adaptive. */
    private @Nullable LimitController controller;

    private int notedLimit;

    /** Whether sampling has stopped, as it does while the pool is idle at {@code max-size}. */
    private boolean asleep;

    // At the last sample.
    private long sampledAt;
    private Runs runs = Runs.NONE;
    private long lost;
    private long held;
    private long followUps;

    private long mayJoinUntil;

    /** The last sample that found more tasks lost. */
    private long lostAt = -Limits.TICK;

    public AdaptiveLimit(PoolView view, IntConsumer setLimit, DoubleConsumer setShownRate) {
        this.view = view;
        this.statistics = view.pool().statistics();
        this.setLimit = setLimit;
        this.setShownRate = setShownRate;
    }

    @Override
    public long run(long now) {
        Limits limits = view.limits();
        if (!limits.settings().adaptive()) {
            controller = null;
            return Clock.NEVER;
        }
        if (!limits.isBelowMax() && (view.isPaused() || !view.isWorking())) {
            asleep = true;
            return Clock.NEVER; // Each submission wakes the timer.
        }
        if (controller == null) {
            notedLimit = limits.settings().maxSize();
            controller = new LimitController(limits.threads(), notedLimit, this::note);
            asleep = true;
        }
        if (asleep) {
            asleep = false;
            sampledAt = Math.max(sampledAt, now - Limits.ADAPTIVE_TICK);
            runs = Runs.of(statistics);
            lost = countLost();
        }
        if (now - sampledAt >= Limits.ADAPTIVE_TICK) {
            update(controller, now, limits);
        }
        return sampledAt + Limits.ADAPTIVE_TICK;
    }

    private void update(LimitController active, long now, Limits limits) {
        int max = limits.settings().maxSize();
        int joining = statistics.joining().get();
        active.setBounds(max, limits.bound());
        active.update(sample(now, limits, joining));
        if (mayJoinUnseen(now)) {
            active.lift("Tasks submit to their own pool, and wait on the JDK's futures");
        } else if (followUps > 0 && active.isColdStart()) {
            active.lift("Tasks submit to their own pool");
        }
        setShownRate.accept(active.shownRate());
        int threads = (int) Math.min(max, (long) active.limit() + joining);
        if (threads != limits.threads()) {
            setLimit.accept(threads);
        }
    }

    private boolean mayJoinUnseen(long now) {
        long before = followUps;
        followUps = view.followUps();
        mayJoinUntil = followUps > before ? now + JOINED_WITHIN : mayJoinUntil;
        return now < mayJoinUntil
                && view.workers().stream().anyMatch(worker -> ThreadStacks.isInJdkJoin(worker.thread()));
    }

    private Period sample(long now, Limits limits, int joining) {
        long elapsed = now - sampledAt;
        Runs before = runs;
        long lostBefore = lost;
        sampledAt = now;
        runs = Runs.of(statistics);
        lost = countLost();
        long heldBefore = held;
        held = view.runnable();
        int busy = view.busyWorkers();
        lostAt = lost > lostBefore ? now : lostAt;
        // Once a run takes most of the deadline, nothing is let in to wait. What is refused is the backlog.
        boolean turnsAway = limits.mayHaveDeadlines() && now - lostAt < Limits.TICK && 2 * busy > limits.threads();
        // A worker in a future's callback holds no slot, so the count of slots can miss the task that waits for it.
        boolean backlog = !view.isPaused()
                && (turnsAway
                        || view.queued(limits.threads()) > view.deferred()
                        || (busy >= limits.threads() && !view.isQueueEmpty()));
        long longestWait = Math.min(limits.queueTimeout(), limits.deadline());
        boolean late =
                lost > lostBefore || (backlog && longestWait != Clock.NEVER && view.oldestWait(now) > longestWait / 2);
        Runs ended = runs.minus(before);
        if (view.isHighRate()) {
            // Few tasks are timed, and the pool's own work is a large part of each. So the threads' time is shared out.
            ended = Runs.alike(
                    ended.succeeded(), Math.max(0, ended.count() - ended.succeeded()), (double) busy * elapsed);
        }
        return Period.of(
                elapsed,
                ended,
                Math.max(0, busy - joining),
                joining,
                held,
                held - heldBefore,
                backlog,
                late,
                view.heldBack() > 0);
    }

    /** Only an expiry shows that an inherited deadline was too short for the queue. */
    private long countLost() {
        return statistics.count(Outcome.REJECTED) + statistics.count(Outcome.EXPIRED);
    }

    private void note(int limit, String reason) {
        int max = view.limits().settings().maxSize();
        if (Math.max(limit, notedLimit) >= WORTH_NOTING * Math.min(limit, notedLimit)
                || (limit == max) != (notedLimit == max)) {
            Diagnosis.Decision latest = new DecisionValues(Instant.now(), notedLimit, limit, reason + ".");
            decisions = Stream.concat(Stream.of(latest), decisions.stream())
                    .limit(DECISIONS_KEPT)
                    .toList();
            notedLimit = limit;
        }
    }

    /** Latest first. */
    public List<Diagnosis.Decision> decisions() {
        return view.limits().settings().adaptive() ? decisions : List.of();
    }
}
