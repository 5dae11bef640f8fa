package dev.weir.internal.monitor;

import dev.weir.Diagnosis.Saturation;
import dev.weir.Finding.NameCount;
import dev.weir.Outcome;
import dev.weir.internal.kernel.AdmissionPolicy.Refusal;
import dev.weir.internal.kernel.Limits;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.snapshot.DiagnosisValues.SaturationValues;
import dev.weir.internal.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The periods in which the pool had no room for a task, or no time. The first submitter to be refused takes the first
 * sample, because the queue may have drained by the time any other thread looks. The others only count. The monitor renews
 * the sample, and begins a new period when another name comes to hold the threads.
 */
final class Saturations {

    private static final int KEPT = 5;
    private static final long OVER_AFTER = TimeUnit.SECONDS.toNanos(2);

    private final PoolView view;
    private final TaskSamples samples;
    private final LongConsumer wakeBy;
    private final LongAdder turnedAway = new LongAdder();
    private final AtomicBoolean open = new AtomicBoolean();

    /** Written by whoever opens a period, and from then on by the monitor alone. */
    private volatile @Nullable Period period;

    private volatile @Nullable Refusal latestRefusal;
    private volatile List<Saturation> past = List.of();
    private volatile long countedBefore;

    // The monitor's own.
    private final MainCause mainCause = new MainCause();
    private long expired;
    private long lastCount;
    private long lastFull;

    Saturations(PoolView view, TaskSamples samples, LongConsumer wakeBy) {
        this.wakeBy = wakeBy;
        this.view = view;
        this.samples = samples;
    }

    void note(Refusal refusal, long tasks) {
        if (refusal == Refusal.PAST_DEADLINE) { // That says nothing about this pool's load.
            if (!open.get()) {
                latestRefusal = null;
            }
            return;
        }
        if (latestRefusal != refusal) {
            latestRefusal = refusal;
        }
        turnedAway.add(tasks);
        if (!open.get() && open.compareAndSet(false, true)) {
            try {
                period = sample(Instant.now());
            } catch (OutOfMemoryError e) {
                open.set(false); // The next refusal tries again.
            }
            wakeBy.accept(Clock.now() + view.limits().horizon());
        }
    }

    private Period sample(Instant start) {
        return new Period(start, samples.runningNames(), samples.queuedNames());
    }

    /** Call before the detectors. */
    void update(long now) {
        long expiredNow = view.pool().statistics().count(Outcome.EXPIRED);
        if (expiredNow > expired) {
            note(causeOfExpiry(view.limits()), expiredNow - expired);
            expired = expiredNow;
        }
        Period current = period;
        if (current == null) {
            return;
        }
        long count = turnedAway.sum();
        if (lastCount == countedBefore) {
            NameCount first = TaskSamples.majority(current.running);
            mainCause.set(first == null ? null : first.name());
        }
        if (count != lastCount || isFull()) {
            lastCount = count;
            lastFull = now;
            renew(current, count, now);
        } else if (now - lastFull >= OVER_AFTER) {
            end(current, count);
            period = null;
            open.set(false);
        }
    }

    private static Refusal causeOfExpiry(Limits limits) {
        if (limits.queueTimeout() != Clock.NEVER) {
            return Refusal.TOO_LATE;
        }
        return limits.hasCalls() && !limits.mayHaveDeadlines() ? Refusal.NO_PERMIT_IN_TIME : Refusal.MISSES_DEADLINE;
    }

    private void renew(Period current, long count, long now) {
        Period fresh = sample(current.start);
        NameCount leader = TaskSamples.majority(fresh.running);
        if (mainCause.isReplacedBy(leader == null ? null : leader.name(), now)) {
            end(current, count);
            period = new Period(Clock.toInstant(now), fresh.running, fresh.queued);
        } else if (!mainCause.hasCandidate() && (isFull() || !fresh.queued.isEmpty())) {
            period = fresh;
        }
    }

    private void end(Period current, long count) {
        past = latest(current.describe(Clock.toInstant(lastFull), count - countedBefore));
        countedBefore = count;
    }

    boolean isFull() {
        return view.held() >= view.limits().bound();
    }

    boolean isOpen() {
        return open.get();
    }

    @Nullable
    Refusal latestRefusal() {
        return latestRefusal;
    }

    List<Saturation> recent() {
        Period current = period;
        return current == null ? past : latest(current.describe(null, turnedAway.sum() - countedBefore));
    }

    private List<Saturation> latest(Saturation newest) {
        return Stream.concat(Stream.of(newest), past.stream()).limit(KEPT).toList();
    }

    private record Period(Instant start, List<NameCount> running, List<NameCount> queued) {

        Saturation describe(@Nullable Instant end, long count) {
            return new SaturationValues(start, end, count, running, queued);
        }
    }
}
