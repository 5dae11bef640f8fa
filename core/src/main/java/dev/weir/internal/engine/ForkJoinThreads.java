package dev.weir.internal.engine;

import dev.weir.PoolSettings;
import dev.weir.internal.time.ForkJoinWorkers;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The threads of a private {@code ForkJoinPool}. A worker borrows one while there are tasks, so what those tasks fork
 * stays in that pool, and the threads with no worker steal it.
 */
public final class ForkJoinThreads implements ThreadSource {

    private final ForkJoinPool pool;
    private final ThreadSource extras;
    private final Executor outsider;

    public ForkJoinThreads(PoolSettings settings, @Nullable ClassLoader loader, Executor outsider) {
        var started = new AtomicLong();
        var factory = new ForkJoinWorkers(() -> settings.threadNamePrefix() + started.incrementAndGet(), false, loader);
        int max = settings.maxSize();
        long keepAlive = Math.max(1, settings.keepAlive().toMillis());
        // No spare threads: a blocked join waits instead of growing the pool past its maximum.
        this.pool =
                new ForkJoinPool(max, factory, null, false, 0, max, 1, full -> true, keepAlive, TimeUnit.MILLISECONDS);
        this.extras = new PlatformThreads(settings.threadNamePrefix() + "stand-in-", loader, null);
        this.outsider = outsider;
    }

    @Override
    public Tenure tenure() {
        return Tenure.WHILE_BUSY;
    }

    @Override
    public void start(Runnable worker) {
        if (ownsCurrentThread()) {
            // From here the worker would be forked, and a join could then run it in the middle of another task.
            outsider.execute(() -> pool.execute(worker));
        } else {
            pool.execute(worker);
        }
    }

    @Override
    public void startExtra(Runnable standIn) {
        extras.start(standIn);
    }

    @Override
    public boolean ownsCurrentThread() {
        return pool.equals(ForkJoinTask.getPool());
    }

    @Override
    public int threads(int workers) {
        return pool.getPoolSize();
    }

    /** By reflection, because this jar is compiled for JDK 17. Validation refuses a new size before JDK 19. */
    @Override
    public void resize(int max) {
        if (max != pool.getParallelism()) {
            try {
                ForkJoinPool.class.getMethod("setParallelism", int.class).invoke(pool, max);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("This JDK cannot resize a ForkJoinPool", e);
            }
        }
    }

    @Override
    public void close() {
        pool.shutdown();
    }
}
