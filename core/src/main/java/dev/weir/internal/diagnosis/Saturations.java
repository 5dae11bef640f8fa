package dev.weir.internal.diagnosis;

import dev.weir.Diagnosis.Saturation;
import dev.weir.Finding;
import dev.weir.Finding.NameCount;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.engine.Vitals;
import dev.weir.internal.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The spells in which the pool turns tasks away. The first submitter to be turned away takes the census, because the
 * queue may have drained by the time any other thread looks. The others only count.
 */
final class Saturations implements Symptom {

    private static final int KEPT = 5;
    private static final long OVER_AFTER = TimeUnit.SECONDS.toNanos(2);

    private final Engine engine;
    private final Census census;
    private final LongAdder turnedAway = new LongAdder();
    private final AtomicBoolean open = new AtomicBoolean();

    /** Written by the submitter that opens a spell, and cleared by the look that ends it. */
    private volatile @Nullable Onset onset;

    private volatile List<Saturation> past = List.of();
    private volatile long countedBefore;
    private long lastCount;
    private long lastFull;

    Saturations(Engine engine, Census census) {
        this.engine = engine;
        this.census = census;
    }

    /** {@code late} if the pool had room, but not the time to start the task within {@code queue-timeout}. */
    void noteFull(boolean late) {
        turnedAway.increment();
        if (!open.get() && open.compareAndSet(false, true)) {
            long now = Clock.now();
            onset = new Onset(Instant.now(), late, engine.vitals().read(), census.runningNames(), census.queuedNames());
            engine.timekeeper().wakeBy(now + engine.tuning().horizon());
        }
    }

    boolean isOpen() {
        return open.get();
    }

    @Override
    public @Nullable Finding check(long now, @Nullable Finding standing) {
        Onset spell = onset;
        if (spell == null) {
            return null;
        }
        long count = turnedAway.sum();
        if (standing == null
                || count != lastCount
                || engine.vitals().held() >= engine.tuning().bound()) {
            lastCount = count;
            lastFull = now;
        } else if (now - lastFull >= OVER_AFTER) {
            past = latest(spell.describe(Clock.toInstant(lastFull), count - countedBefore));
            countedBefore = count;
            onset = null;
            open.set(false);
            return null;
        }
        String holders =
                spell.running.isEmpty() ? "" : ", and '" + spell.running.get(0).name() + "' held the most workers";
        return new Finding(
                engine.host().name(),
                Finding.Kind.SATURATED,
                spell.start,
                "Submissions " + (spell.late ? "could not have started within the queue-timeout" : "found no place")
                        + ": " + (count - countedBefore) + " so far. The first met " + spell.load + holders + ".",
                "Raise max-size if the tasks mostly wait, raise " + (spell.late ? "queue-timeout" : "queue-capacity")
                        + " if the load comes in bursts, or else send less.",
                List.of(),
                spell.queued);
    }

    List<Saturation> recent() {
        Onset spell = onset;
        return spell == null ? past : latest(spell.describe(null, turnedAway.sum() - countedBefore));
    }

    private List<Saturation> latest(Saturation newest) {
        return Stream.concat(Stream.of(newest), past.stream()).limit(KEPT).toList();
    }

    private record Onset(
            Instant start, boolean late, Vitals.Reading load, List<NameCount> running, List<NameCount> queued) {

        Saturation describe(@Nullable Instant end, long turnedAway) {
            return new Saturation(start, end, turnedAway, running, queued);
        }
    }
}
