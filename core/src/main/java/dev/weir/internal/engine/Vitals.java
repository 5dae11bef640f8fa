package dev.weir.internal.engine;

import dev.weir.PoolSettings;
import java.io.Serializable;
import java.util.concurrent.atomic.LongAdder;

/** An engine's live numbers. Each is a few reads that block nobody, so they agree with each other only at rest. */
public final class Vitals {

    private final Engine engine;

    /** Tasks that were offered but claimed no place of their own. */
    private final LongAdder unplaced = new LongAdder();

    Vitals(Engine engine) {
        this.engine = engine;
    }

    void countUnplaced() {
        unplaced.increment();
    }

    public long submitted() {
        return engine.places().claimed() + unplaced.sum();
    }

    /** How many tasks have come and gone. */
    public long passed() {
        return engine.places().freed();
    }

    public long held() {
        return engine.places().held();
    }

    /** The tasks that wait for their key or their time. */
    public long parked() {
        return engine.places().parked();
    }

    /** The tasks that run or wait for a thread. */
    public long runnable() {
        return Math.max(0, held() - parked());
    }

    /** The tasks that wait, given how many can be running. One whose worker is on its way does not count. */
    public int queued(int threads) {
        long parked = parked();
        return (int) (parked + Math.max(0, held() - parked - threads));
    }

    /** Whether a task runs or waits for a thread, or a worker is about to queue the next task of a key. */
    public boolean isWorking() {
        return engine.crew().busy() > 0 || runnable() > 0;
    }

    public boolean isQuiet() {
        Places places = engine.places();
        long claimed = places.claimed();
        // In this order: a worker is busy from before its task's place is freed until after it has claimed any others.
        return places.freed() == claimed
                && engine.crew().busy() == 0
                && engine.host().callbacks().isIdle()
                && places.claimed() == claimed;
    }

    /** For messages. */
    public Reading read() {
        PoolSettings settings = engine.tuning().settings();
        int workers = engine.crew().size();
        return new Reading(
                workers, settings.maxSize(), Math.min(workers, runnable()), queued(workers), settings.queueCapacity());
    }

    /** The numbers at one moment. They become text only if somebody reads it. */
    public record Reading(int threads, int maxSize, long active, int queued, int capacity) implements Serializable {

        @Override
        public String toString() {
            return "threads " + threads + " of " + maxSize + ", active " + active + ", queued " + queued + " of "
                    + capacity;
        }
    }
}
