package dev.weir.benchmarks.stress;

import dev.weir.ManagedExecutor;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A real pool of one worker, whose thread is never started: an actor does the worker's job instead. So both sides of a race
 * are threads that jcstress has lined up. The worker retires as soon as it finds the queue empty.
 */
final class Rig {

    /** Building a pool takes far longer than the races do, so one that is still running is used again. */
    private static final Queue<Rig> SPARE = new ConcurrentLinkedQueue<>();

    private final Queue<Runnable> workers = new ConcurrentLinkedQueue<>();

    final ManagedExecutor pool = ManagedExecutor.builder("stress")
            .coreSize(0)
            .maxSize(1)
            .keepAlive(Duration.ZERO)
            .queueCapacity(1)
            .threadFactory(worker -> new Thread(null, null, "unused", 0, false) {
                @Override
                @SuppressWarnings("UnsynchronizedOverridesSynchronized")
                public void start() {
                    workers.add(worker);
                }
            })
            .build();

    private Rig() {}

    static Rig take() {
        Rig spare = SPARE.poll();
        return spare == null ? new Rig() : spare;
    }

    /** Is the worker, if one has been asked for, until it retires. */
    void work() {
        Runnable worker = workers.poll();
        if (worker != null) {
            worker.run();
        }
    }

    /** Runs the workers that are still due, and takes the rig back unless it is shut down or has stranded a task. */
    void finish(Runnable readResult) {
        do {
            work();
        } while (!workers.isEmpty()
                || (!pool.isQuiet() && pool.snapshot().threads().size() > 0));
        readResult.run();
        if (pool.isQuiet() && !pool.isShutdown()) {
            SPARE.add(this);
        } else {
            pool.shutdownNow();
        }
    }

    boolean accepts(Runnable task) {
        try {
            pool.execute(task);
            return true;
        } catch (RejectedExecutionException e) {
            return false;
        }
    }

    /** Spins for a random while, mostly short, so that the actors meet at every offset. */
    static void jitter() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        for (int spins = random.nextInt(1 << random.nextInt(4, 12)); spins > 0; spins--) {
            random.nextInt();
        }
    }
}
