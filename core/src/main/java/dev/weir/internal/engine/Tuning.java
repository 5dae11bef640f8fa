package dev.weir.internal.engine;

import dev.weir.Growth;
import dev.weir.PoolSettings;
import dev.weir.internal.time.Clock;
import java.util.concurrent.TimeUnit;

/**
 * The settings, with what the task path derives from them. One volatile reference holds it, so a change is atomic.
 *
 * @param bound how many tasks the pool holds
 * @param residents how many workers stay however long they idle
 * @param queueTimeout in nanoseconds, or {@link Clock#NEVER}
 * @param runTimeout likewise
 * @param horizon how soon after an admission the timer has to look at the pool
 */
public record Tuning(
        PoolSettings settings,
        int max,
        long bound,
        int residents,
        boolean threadsFirst,
        long queueTimeout,
        long runTimeout,
        long horizon) {

    /** How often the timer looks at a pool that is in use. */
    public static final long TICK = TimeUnit.MILLISECONDS.toNanos(200);

    static Tuning of(PoolSettings settings) {
        long queueTimeout = Clock.nanos(settings.queueTimeout());
        long runTimeout = Clock.nanos(settings.runTimeout());
        return new Tuning(
                settings,
                settings.maxSize(),
                (long) settings.maxSize() + settings.queueCapacity(),
                settings.allowCoreThreadTimeout() ? 0 : settings.coreSize(),
                settings.growth() == Growth.THREADS_FIRST,
                queueTimeout,
                runTimeout,
                Math.min(TICK, Math.min(queueTimeout, runTimeout)));
    }

    public boolean hasTimeLimit() {
        return queueTimeout != Clock.NEVER || runTimeout != Clock.NEVER;
    }
}
