package dev.weir;

import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;

/**
 * A pool of {@link PoolType#SCHEDULED}. A task that is not yet due takes a place in the queue, and a periodic task
 * keeps its place from run to run.
 */
public interface ManagedScheduledExecutor extends ManagedExecutor, ScheduledExecutorService {

    @Override
    ManagedScheduledExecutor named(String taskName);

    /**
     * Prepares for a shutdown while the pool still accepts work. From now on periodic tasks are cancelled, and tasks
     * that would not be due within the grace period are abandoned.
     */
    void windDown(Duration grace);
}
