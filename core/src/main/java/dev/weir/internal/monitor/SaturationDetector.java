package dev.weir.internal.monitor;

import dev.weir.Finding;
import dev.weir.Finding.NameCount;
import dev.weir.internal.kernel.AdmissionPolicy.Refusal;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.snapshot.FindingValues;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pool refuses or drops tasks, for want of room or of time. */
final class SaturationDetector implements Detector {

    private final PoolView view;
    private final TaskSamples samples;
    private final Impact impact;
    private final Saturations saturations;
    private final MainCause mainCause = new MainCause();
    private long lostBefore;
    private long lost;

    SaturationDetector(PoolView view, TaskSamples samples, Impact impact, Saturations saturations) {
        this.view = view;
        this.samples = samples;
        this.impact = impact;
        this.saturations = saturations;
    }

    @Override
    public @Nullable Finding check(long now, long watchedSince, @Nullable Finding current) {
        boolean more = impact.lost() > lost;
        lostBefore = current == null ? lost : lostBefore;
        lost = impact.lost();
        Refusal refusal = saturations.latestRefusal();
        if (refusal == null || !(more || (current != null && saturations.isFull()))) {
            return null;
        }
        NameCount holder = samples.holder();
        return new FindingValues(
                view.pool().name(),
                Finding.Kind.SATURATED,
                mainCause.since(current, holder == null ? null : holder.name(), now, now),
                "Tasks are refused or dropped: " + (lost - lostBefore) + " so far. For the latest, " + refusal + "."
                        + samples.mainWaitingGroup() + samples.describe(holder),
                advice(refusal, now).map(advice -> advice.text).collect(Collectors.joining(" ")),
                List.of(),
                samples.queuedNames());
    }

    private Stream<Advice> advice(Refusal refusal, long now) {
        if (view.isPaused()) {
            return Stream.of(Advice.RESUME);
        }
        boolean deferredFillIt = view.deferred() > view.limits().settings().queueCapacity() / 2;
        if (deferredFillIt && refusal == Refusal.FULL && !impact.anyWaitsForAKey()) {
            return Stream.of(Advice.ROOM_FOR_TIMERS);
        }
        List<Run> runs = Run.of(samples.occupied(), view.pool().statistics(), 0);
        if (2 * runs.stream().filter(run -> run.isOverdue(now)).count() > runs.size()) {
            return Stream.of(Advice.CALL_TIMEOUT);
        }
        boolean notForThreads = refusal == Refusal.OVER_SHARE
                || view.heldBack() > 0
                || (impact.anyWaitsForAKey() && !impact.isEveryThreadTaken());
        Advice first = notForThreads ? Advice.SEND_LESS : Advice.MORE_THREADS;
        return switch (refusal) {
            case TOO_LATE -> Stream.of(first, Advice.LONGER_QUEUE_TIMEOUT);
            case MISSES_DEADLINE, NO_PERMIT_IN_TIME -> Stream.of(first);
            default -> Stream.of(first, Advice.LONGER_QUEUE);
        };
    }

    @Override
    public long hold() {
        return LONG_HOLD;
    }
}
