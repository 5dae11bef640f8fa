package dev.weir.internal.kernel;

import dev.weir.Growth;
import dev.weir.PoolSettings;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import java.util.concurrent.TimeUnit;

/**
 * The settings, with what the task path derives from them. One volatile reference holds it, so a change is atomic.
 *
 * @param threads how many permits there are, and so how many workers may run: {@code max-size}, or the limit that an adaptive pool has found
 * @param bound how many tasks the pool holds
 * @param residents how many workers stay however long they idle
 * @param hasCalls whether the pool has ever had a call. It then grows threads-first, so that no call waits behind a task while a permit is free.
 * @param queueTimeout in nanoseconds, or {@link Clock#NEVER}
 * @param runTimeout likewise
 * @param deadline likewise
 * @param inheritsDeadline as in the settings
 * @param horizon how soon after an admission the timer has to look at the pool
 */
public record Limits(
        PoolSettings settings,
        int threads,
        long bound,
        int residents,
        boolean threadsFirst,
        boolean hasCalls,
        long queueTimeout,
        long runTimeout,
        long deadline,
        boolean inheritsDeadline,
        long horizon) {

    /** How often the timer looks at a pool that is in use. */
    public static final long TICK = TimeUnit.MILLISECONDS.toNanos(200);

    /** The same for an adaptive pool. */
    public static final long ADAPTIVE_TICK = TimeUnit.MILLISECONDS.toNanos(20);

    /** Where a new adaptive pool stays until its first tick shows whether it begins overloaded, or until its first follow-up. */
    static final int FIRST_LIMIT = 4;

    /**
     * Under admission control, follow-ups may take this many slots beyond the bound for each thread. Keeping room inside the
     * bound is not enough when the queue is short, since a task frees one slot and may bring several stages.
     */
    private static final long FOLLOW_UP_SLOTS = 4;

    static Limits of(PoolSettings settings, int adaptiveLimit, boolean hasCalls) {
        int threads = settings.adaptive() ? Math.min(adaptiveLimit, settings.maxSize()) : settings.maxSize();
        long queueTimeout = Clock.nanos(settings.queueTimeout());
        long runTimeout = Clock.nanos(settings.runTimeout());
        return new Limits(
                settings,
                threads,
                (long) settings.maxSize() + settings.queueCapacity(),
                settings.allowCoreThreadTimeout() ? 0 : Math.min(threads, settings.coreSize()),
                settings.growth() == Growth.THREADS_FIRST || settings.adaptive() || hasCalls,
                hasCalls,
                queueTimeout,
                runTimeout,
                Clock.nanos(settings.deadline()),
                settings.inheritDeadline(),
                Math.min(settings.adaptive() ? ADAPTIVE_TICK : TICK, Math.min(queueTimeout, runTimeout)));
    }

    /** Whether the pool will raise its own limit if it stalls. */
    public boolean isBelowMax() {
        return threads < settings.maxSize();
    }

    /** How many tasks may wait: the queue's capacity, and the slots of the threads that the limit withholds. */
    public int waitingRoom() {
        return (int) (bound - threads);
    }

    public boolean hasTimeLimit() {
        return queueTimeout != Clock.NEVER || runTimeout != Clock.NEVER;
    }

    public boolean mayHaveDeadlines() {
        return deadline != Clock.NEVER || inheritsDeadline;
    }

    public boolean controlsAdmission() {
        return queueTimeout != Clock.NEVER || mayHaveDeadlines();
    }

    public long followUpSlots() {
        return controlsAdmission() ? FOLLOW_UP_SLOTS * settings.maxSize() : 0;
    }

    /** How many tasks the pool may hold once this one is in. */
    long boundFor(Task task) {
        return controlsAdmission() && (task.isFollowUp() || task.dispatcher().mayUseExtraSlots())
                ? bound + followUpSlots()
                : bound;
    }
}
