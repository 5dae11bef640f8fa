package dev.weir;

import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A pool of {@link PoolType#SCHEDULED}. A task that is not yet due takes a slot in the queue, and a periodic task
 * keeps its slot from run to run.
 */
public interface ManagedScheduledExecutor extends ManagedExecutor, ScheduledExecutorService {

    @Override
    ManagedScheduledExecutor named(String taskName);

    /**
     * Runs a periodic task at times of its own, such as those of a cron expression.
     *
     * @param task called on a worker
     * @param initialDelay the time until the first run
     * @param nextDelay asked by the worker after each run, failed or not. If it returns null the future completes, and
     *     if it throws the future fails
     * @return the future of the whole series
     * @throws java.util.concurrent.RejectedExecutionException if the pool is shut down, or rejects the task
     */
    ScheduledFuture<?> scheduleRepeatedly(Runnable task, Duration initialDelay, Supplier<@Nullable Duration> nextDelay);

    /**
     * Prepares for a shutdown while the pool still accepts work. It cancels the periodic tasks. Tasks that are
     * scheduled from now on are <em>late</em>. They still run, since another task may be waiting for one, as for a retry.
     *
     * @param grace a delayed task that would not be due within this time, late or not, is abandoned at once
     */
    void windDown(Duration grace);

    /**
     * Abandons the late tasks that are not yet due, and cancels the periodic ones. The same happens to whatever the late
     * tasks so far go on to schedule, so a task that schedules itself again ends. Call this when every pool {@linkplain
     * #isDrained is drained}. It does nothing before {@link #windDown}.
     */
    void abandonLateTasks();
}
