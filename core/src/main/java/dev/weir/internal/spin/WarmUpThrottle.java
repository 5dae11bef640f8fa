package dev.weir.internal.spin;

import dev.weir.internal.time.Clock;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/**
 * Leaves a processor to the JIT compiler. The operating system shares processors among all runnable threads, so dozens of workers on tiny
 * tasks starve the compiler, and then run slow code for many seconds.
 *
 * <p>The rule: while the compiler is busy and more threads hold a permit than there are processors, each worker yields after a batch of tiny
 * tasks. If the pool gets less than a thirty-second of a processor during a yield, other threads have taken them all, and nobody yields for
 * ten times as long.
 *
 * <p>Threads share {@code pausedUntil} without synchronization. A lost update only moves the next attempt.
 */
public final class WarmUpThrottle {

    static final int BATCH = 32;
    private static final long TINY_TASK = 30_000;
    private static final double LEAST_SHARE = 1.0 / 32;
    private static final int PAUSE_FACTOR = 10;

    private final int processors;
    private final CompilerLoad compiler;
    private final LongSupplier clock;
    private final Runnable yielder;
    private final IntSupplier busyWorkers;
    private final LongSupplier tasksDone;
    private long pausedUntil;

    public WarmUpThrottle(IntSupplier busyWorkers, LongSupplier tasksDone) {
        this(
                Runtime.getRuntime().availableProcessors(),
                new CompilerLoad(),
                Clock::now,
                Thread::yield,
                busyWorkers,
                tasksDone);
    }

    WarmUpThrottle(
            int processors,
            CompilerLoad compiler,
            LongSupplier clock,
            Runnable yielder,
            IntSupplier busyWorkers,
            LongSupplier tasksDone) {
        this.processors = processors;
        this.compiler = compiler;
        this.clock = clock;
        this.yielder = yielder;
        this.busyWorkers = busyWorkers;
        this.tasksDone = tasksDone;
    }

    /** Returns the time at which the next batch begins. */
    private long endBatch(long start, long tasks) {
        long now = clock.getAsLong();
        boolean tiny = now - start < tasks * TINY_TASK;
        if (!tiny || now < pausedUntil || !compiler.isBusy(now) || busyWorkers.getAsInt() <= processors) {
            return now;
        }
        long done = tasksDone.getAsLong();
        yielder.run();
        long after = clock.getAsLong();
        long poolTime = (tasksDone.getAsLong() - done + tasks) * (now - start) / tasks;
        if (poolTime < LEAST_SHARE * (after - now)) {
            pausedUntil = after + PAUSE_FACTOR * (after - now);
        }
        return after;
    }

    /** Counts the tasks that one worker runs. */
    public final class Batch {

        private long tasks;
        private long start;

        public void countTask() {
            tasks++;
        }

        /** Call while the worker holds no task. */
        public void yieldIfDue() {
            if (tasks >= BATCH) {
                start = endBatch(start, tasks);
                tasks = 0;
            }
        }
    }
}
