package dev.weir.internal.sizing;

import dev.weir.Diagnosis.Sizing;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.snapshot.DiagnosisValues.SizingValues;
import dev.weir.internal.util.ThreadStacks;
import java.util.Comparator;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps the last half minute of a pool's {@link Load}, and describes it when somebody asks. One thread reads; any may ask. */
public final class LoadMeter {

    private static final long KEPT = TimeUnit.SECONDS.toNanos(30);
    private static final long LEAST_NANOS = TimeUnit.SECONDS.toNanos(3);
    private static final int LEAST_RUNS = 50;

    /** Each stack trace briefly stops its thread. */
    private static final int MAX_STACKS = 7;

    private final PoolView view;

    /** Newest first. */
    private final Deque<Load> readings = new ConcurrentLinkedDeque<>();

    public LoadMeter(PoolView view) {
        this.view = view;
    }

    /** Call about once a second while the pool is in use. */
    public void read(long now) {
        readings.addFirst(new Load(
                now,
                view.submitted(),
                view.followUps(),
                view.admitted(),
                Runs.of(view.pool().statistics())));
        while (now - readings.getLast().nanos() > KEPT) {
            readings.removeLast();
        }
    }

    /** Uses the shortest span that says enough, so that an overload is not diluted by the calm before it. Null if none does. */
    public @Nullable Sizing describe(long now) {
        Load latest = readings.peekFirst();
        if (latest == null || now - latest.nanos() > KEPT) {
            return null;
        }
        return readings.stream()
                .map(latest::since)
                .filter(span -> span.nanos() >= LEAST_NANOS && span.runs().count() >= LEAST_RUNS)
                .findFirst()
                .map(span -> new SizingValues(span.arrivalsPerSecond(), span.meanRunSeconds(), whereThreadsWait()))
                .orElse(null);
    }

    /** The commonest frame outside the JDK among a few of the workers, while none is idle. */
    private @Nullable StackTraceElement whereThreadsWait() {
        if (!view.isAllBusy()) {
            return null;
        }
        Map<StackTraceElement, Long> threadsAt = view.workers().stream()
                .filter(worker -> worker.item() != null)
                .limit(MAX_STACKS)
                .map(worker -> ThreadStacks.userFrames(worker.thread()))
                .flatMap(frames -> frames.stream().limit(1))
                .collect(Collectors.groupingBy(frame -> frame, Collectors.counting()));
        return threadsAt.keySet().stream()
                .max(Comparator.comparing(threadsAt::get))
                .orElse(null);
    }
}
