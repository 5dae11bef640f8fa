package dev.weir.soak;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import dev.weir.ManagedScheduledExecutor;
import dev.weir.Priority;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;

/**
 * Offers tasks by every way in, cancels some, and keeps books of its own to hold against the pool's. Each task has one bit
 * that it sets when it runs. Each future is checked against that bit, a window of later submissions on.
 */
final class Submitter implements Callable<Void> {

    private static final int WINDOW = 256;
    private static final int KEYS = 4;

    private static volatile Thread recentWorker;

    private final ManagedExecutor pool;
    private final int tasks;
    private final boolean grouped;
    private final boolean calls;
    private final SplittableRandom random;
    private final AtomicIntegerArray ran;
    private final AtomicIntegerArray runningByKey = new AtomicIntegerArray(KEYS);
    private final Job[] window = new Job[WINDOW];
    private final LongAdder successes = new LongAdder();
    private final LongAdder failures = new LongAdder();
    private final AtomicReference<String> misdeed = new AtomicReference<>();

    private volatile Thread own;

    Submitter(ManagedExecutor pool, int tasks, boolean grouped, boolean calls, SplittableRandom random) {
        this.pool = pool;
        this.tasks = tasks;
        this.grouped = grouped;
        this.calls = calls;
        this.random = random;
        this.ran = new AtomicIntegerArray(tasks / Integer.SIZE + 1);
    }

    /** A thread that ran a task a moment ago, and is no submitter. */
    static Thread recentWorker() {
        return recentWorker;
    }

    @Override
    public Void call() throws InterruptedException {
        own = Thread.currentThread();
        for (int id = 0; id < tasks; id++) {
            settle(id % WINDOW);
            var job = new Job(id, random.nextInt(1000) == 0);
            try {
                job.future = offer(job);
            } catch (RejectedExecutionException e) {
                job.refused = true;
            }
            window[id % WINDOW] = job;
            if (random.nextInt(50) == 0) {
                cancelOne();
            }
        }
        return null;
    }

    private Future<?> offer(Job job) {
        ManagedExecutor pool = grouped
                ? this.pool
                        .group(random.nextInt(5))
                        .priority(List.of(Priority.values()).get(random.nextInt(3)))
                : this.pool;
        int way = random.nextInt(32);
        if (way == 0 && calls && random.nextInt(32) == 0) {
            job.hasFuture = false;
            call(pool, job);
            return null;
        }
        if (way < 14) {
            job.hasFuture = false;
            pool.execute(job);
            return null;
        }
        if (way < 22) {
            return pool.submit(job);
        }
        if (way < 28) {
            return pool.runAsync(job);
        }
        if (way == 28) {
            job.cancellable = false; // A stage can be cancelled between its task's success and its own.
            return pool.all().thenRunAsync(job);
        }
        if (way == 29) {
            return CompletableFuture.runAsync(job, pool);
        }
        if (way == 30 && pool instanceof ManagedScheduledExecutor scheduler && random.nextInt(16) == 0) {
            return scheduler.schedule(job, random.nextInt(100), MICROSECONDS);
        }
        job.key = random.nextInt(KEYS);
        return pool.serial(List.of(this, job.key)).submit(job);
    }

    private void call(ManagedExecutor pool, Job job) {
        try {
            pool.call(() -> {
                job.run();
                return null;
            });
        } catch (IllegalStateException e) {
            if (!job.throwing) {
                throw e;
            }
        }
        if (!hasRun(job)) {
            note(job, "returned from its call without running");
        }
    }

    /** Never one that throws: whether that counts as failed depends on who was first. */
    private void cancelOne() {
        Job job = window[random.nextInt(WINDOW)];
        if (job != null && job.future != null && job.cancellable) {
            job.cancelled = job.future.cancel(random.nextBoolean()) || job.cancelled;
        }
    }

    void awaitFutures() throws InterruptedException {
        for (int slot = 0; slot < WINDOW; slot++) {
            settle(slot);
        }
    }

    private void settle(int slot) throws InterruptedException {
        Job job = window[slot];
        window[slot] = null;
        if (job == null || job.cancelled) {
            return;
        }
        if (job.future != null) {
            await(job);
        } else if (job.refused && hasRun(job)) {
            note(job, "was refused, and ran");
        }
    }

    private void await(Job job) throws InterruptedException {
        try {
            job.future.get(1, MINUTES);
            successes.increment();
            if (!hasRun(job) || job.throwing) {
                note(job, "has a result that it never gave");
            }
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RejectedExecutionException ? hasRun(job) : !(job.throwing && hasRun(job))) {
                note(job, "does not match its future's " + e.getCause());
            }
        } catch (TimeoutException e) {
            throw new AssertionError("Task " + job.id + " hangs in " + pool, e);
        }
    }

    private boolean hasRun(Job job) {
        return (ran.get(job.id / Integer.SIZE) & job.bit()) != 0;
    }

    private void note(Job job, String what) {
        misdeed.compareAndSet(null, "Task " + job.id + " " + what);
    }

    long successes() {
        return successes.sum();
    }

    long failures() {
        return failures.sum();
    }

    void assertNoTaskMisbehaved() {
        assertThat(misdeed.get()).isNull();
    }

    private final class Job implements Runnable {
        final int id;
        final boolean throwing;

        // Set before it is offered.
        boolean hasFuture = true;
        int key = -1;

        // The submitter's own.
        Future<?> future;
        boolean cancellable;
        boolean refused;
        boolean cancelled;

        Job(int id, boolean throwing) {
            this.id = id;
            this.throwing = throwing;
            this.cancellable = !throwing;
        }

        int bit() {
            return 1 << (id % Integer.SIZE);
        }

        @Override
        public void run() {
            if (key >= 0 && runningByKey.getAndIncrement(key) != 0) {
                note(this, "overlapped another of its key");
            }
            if ((ran.getAndAccumulate(id / Integer.SIZE, bit(), (bits, mine) -> bits | mine) & bit()) != 0) {
                note(this, "ran twice");
            }
            if (id % 1024 == 0 && !Thread.currentThread().equals(own)) {
                recentWorker = Thread.currentThread();
                Thread.currentThread().interrupt();
                Thread.yield();
            }
            if (key >= 0) {
                runningByKey.decrementAndGet(key);
            }
            if (throwing) {
                failures.increment();
                throw new IllegalStateException("from the task");
            }
            if (!hasFuture) {
                successes.increment();
            }
        }
    }
}
