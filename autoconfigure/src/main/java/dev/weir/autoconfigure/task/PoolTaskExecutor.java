package dev.weir.autoconfigure.task;

import static org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration.APPLICATION_TASK_EXECUTOR_BEAN_NAME;

import dev.weir.ForwardingExecutor;
import dev.weir.ManagedExecutor;
import dev.weir.ManagedScheduledExecutor;
import dev.weir.Priority;
import dev.weir.ThreadKind;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.SchedulingTaskExecutor;

/**
 * A pool that is also an {@link AsyncTaskExecutor}. That interface's methods reject with a {@link
 * TaskRejectedException}, which suits callers written for Spring's executors and for the JDK's alike.
 *
 * <p>The class is non-final only so that Spring can make proxies of it.
 */
public class PoolTaskExecutor extends ForwardingExecutor implements SchedulingTaskExecutor {

    /** Whether this is a view whose tasks already have a name. */
    final boolean named;

    protected PoolTaskExecutor(ManagedExecutor pool, boolean named) {
        super(pool);
        this.named = named;
    }

    /** The pool with Spring's interfaces: a {@link PoolTaskScheduler} if it is a scheduled one. */
    public static PoolTaskExecutor of(ManagedExecutor pool) {
        return pool instanceof PoolTaskExecutor adapted ? adapted : Aspects.keep(pool, PoolTaskExecutor::adapt);
    }

    /** As {@link #of}, for a view whose tasks have this name. Unlike the pool's own view, it keeps the bean's aspects. */
    public static PoolTaskExecutor of(ManagedExecutor pool, String taskName) {
        return Aspects.keep(pool, target -> adapt(target).named(taskName));
    }

    static PoolTaskExecutor adapt(ManagedExecutor pool) {
        if (pool instanceof PoolTaskExecutor adapted) {
            return adapted;
        }
        return pool instanceof ManagedScheduledExecutor scheduled
                ? new PoolTaskScheduler(scheduled, false, new PauseGate())
                : new PoolTaskExecutor(pool, false);
    }

    @Override
    public PoolTaskExecutor named(String taskName) {
        return new PoolTaskExecutor(delegate().named(taskName), true);
    }

    @Override
    public PoolTaskExecutor group(Object key) {
        return new PoolTaskExecutor(delegate().group(key), named);
    }

    @Override
    public PoolTaskExecutor priority(Priority priority) {
        return new PoolTaskExecutor(delegate().priority(priority), named);
    }

    /**
     * A pool's threads are limited, so a JMS listener container has to give its thread back between polls. The exception
     * stands in for Boot's executor on virtual threads, which GraphQL uses for blocking controllers only if this is false.
     */
    @Override
    public boolean prefersShortLivedTasks() {
        return settings().threads() != ThreadKind.VIRTUAL || !name().equals(APPLICATION_TASK_EXECUTOR_BEAN_NAME);
    }

    @Override
    public void execute(Runnable task) {
        // Not through translating, whose lambda would be the only allocation on this path.
        try {
            delegate().execute(task);
        } catch (RejectedExecutionException e) {
            throw translate(e);
        }
    }

    @Override
    public Future<?> submit(Runnable task) {
        if (MvcRunnable.isInstance(task)) {
            return translating(() -> MvcTask.submit(task, delegate(), named));
        }
        return translating(() -> delegate().submit(task));
    }

    @Override
    public <T extends @Nullable Object> Future<T> submit(Callable<T> task) {
        try {
            return delegate().submit(task);
        } catch (RejectedExecutionException e) {
            throw translate(e);
        }
    }

    @Override
    public CompletableFuture<Void> submitCompletable(Runnable task) {
        return translating(() -> delegate().runAsync(task));
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> submitCompletable(Callable<T> task) {
        ManagedExecutor pool = named ? delegate() : delegate().named(TaskNames.of(task));
        return translating(() -> pool.supplyAsync(() -> call(task)));
    }

    static <T> T translating(Supplier<T> submission) {
        try {
            return submission.get();
        } catch (RejectedExecutionException e) {
            throw translate(e);
        }
    }

    static TaskRejectedException translate(RejectedExecutionException e) {
        return e instanceof TaskRejectedException already
                ? already
                : new TaskRejectedException(String.valueOf(e.getMessage()), e);
    }

    private static <T extends @Nullable Object> T call(Callable<T> task) {
        try {
            return task.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new CompletionException(e);
        }
    }
}
