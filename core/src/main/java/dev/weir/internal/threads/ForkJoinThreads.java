package dev.weir.internal.threads;

import dev.weir.PoolSettings;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.PoolTimer;
import dev.weir.internal.time.TimerTask;
import dev.weir.internal.util.Memory;
import java.lang.management.ManagementFactory;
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

    private static final int MAX_SPARES = 256;
    private static final long SECOND_LOOK = TimeUnit.MILLISECONDS.toNanos(5);

    /** An agent gives what is submitted to a ForkJoinPool its submitter's context, and a worker would keep that for all. */
    private static final boolean HAS_AGENT = ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .anyMatch(argument -> argument.startsWith("-javaagent:"));

    private final PrivatePool pool;
    private final PoolTimer timer;
    private final ThreadSource compensationThreads;
    private final Executor background;

    public ForkJoinThreads(PoolSettings settings, @Nullable ClassLoader loader, Executor background, PoolTimer timer) {
        var started = new AtomicLong();
        var factory =
                new ForkJoinThreadFactory(() -> settings.threadNamePrefix() + started.incrementAndGet(), false, loader);
        this.pool = new PrivatePool(
                settings.maxSize(), factory, Math.max(1, settings.keepAlive().toMillis()));
        this.timer = timer;
        timer.add(pool);
        this.compensationThreads = new PlatformThreads(settings.threadNamePrefix() + "compensation-", loader, null);
        this.background = background;
    }

    @Override
    public Lifetime lifetime() {
        return Lifetime.WHILE_BUSY;
    }

    @Override
    public void start(Runnable worker) {
        // From one of the pool's threads the worker would be forked, and a join could run it inside another task.
        if (ownsCurrentThread() || HAS_AGENT) {
            // The caller will have gone, so nobody could call the worker off. Submitted twice, it still starts once.
            background.execute(Memory.retrying(() -> submit(worker)));
        } else {
            submit(worker);
        }
    }

    private void submit(Runnable worker) {
        pool.execute(worker);
        timer.wakeBy(Clock.now() + SECOND_LOOK);
    }

    @Override
    public void startCompensation(Runnable compensation) {
        compensationThreads.start(compensation);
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

    /**
     * On JDK 17, a thread that is going idle can overlook a submission, which then waits for one of the other threads,
     * however long those are blocked. Submitting it again wakes the idle one.
     */
    private static final class PrivatePool extends ForkJoinPool implements TimerTask {

        /** The timer's own. It is kept until it has been submitted again, which can run out of memory. */
        private @Nullable ForkJoinTask<?> taken;

        /** A spare starts only when every thread is blocked. Otherwise a worker could wait for a thread for ever. */
        PrivatePool(int max, ForkJoinWorkerThreadFactory factory, long keepAliveMillis) {
            super(
                    max,
                    factory,
                    null,
                    false,
                    0,
                    max + MAX_SPARES,
                    1,
                    full -> true,
                    keepAliveMillis,
                    TimeUnit.MILLISECONDS);
        }

        @Override
        public long run(long now) {
            if (taken == null) {
                taken = pollSubmission();
            }
            if (taken == null) {
                return Clock.NEVER;
            }
            execute(taken);
            taken = null;
            return now + SECOND_LOOK;
        }
    }
}
