package dev.weir;

import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A pool of {@link PoolType#SCHEDULED}. A task that is not yet due takes a place in the queue, and a periodic task
 * keeps its place from run to run.
 */
public interface ManagedScheduledExecutor extends ManagedExecutor, ScheduledExecutorService {

    @Override
    ManagedScheduledExecutor named(String taskName);

    /**
     * A periodic task with a rhythm of its own, such as a cron expression. After each run, failed or not, the worker asks
     * {@code nextDelay}. If that returns null the future completes, and if it throws the future fails.
     */
    ScheduledFuture<?> scheduleRepeatedly(Runnable task, Duration initialDelay, Supplier<@Nullable Duration> nextDelay);

    /**
     * Prepares for a shutdown while the pool still accepts work. From now on periodic tasks are cancelled, and new
     * delayed tasks are abandoned. So are those that would not be due within the grace period.
     */
    void windDown(Duration grace);
}
