package dev.weir.internal.diagnosis;

import dev.weir.Finding;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.engine.Tuning;
import dev.weir.internal.time.Clock;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Tasks wait half a second or more while {@code queue-first} holds the pool below its maximum. */
final class MaxUnused implements Symptom {

    private static final long LONG_WAIT = TimeUnit.MILLISECONDS.toNanos(500);

    private final Engine engine;
    private final Census census;

    MaxUnused(Engine engine, Census census) {
        this.engine = engine;
        this.census = census;
    }

    @Override
    public @Nullable Finding check(long now, @Nullable Finding standing) {
        Tuning tuning = engine.tuning();
        if (tuning.threadsFirst() || engine.crew().size() >= tuning.max()) {
            return null;
        }
        long age = census.oldestAge(now);
        // It clears well below where it is raised, so that it does not flicker.
        if (age < (standing == null ? LONG_WAIT : LONG_WAIT / 4)) {
            return null;
        }
        return new Finding(
                engine.host().name(),
                Finding.Kind.MAX_UNUSED,
                standing == null ? Clock.toInstant(now - age) : standing.since(),
                "The next task has waited " + Clock.format(age) + ", but under growth: queue-first no thread is added"
                        + " until the queue is full (" + engine.vitals().read() + ").",
                "Set growth: threads-first, or raise core-size.",
                List.of(),
                census.queuedNames());
    }
}
