package dev.weir.internal.kernel;

import dev.weir.internal.time.Clock;
import dev.weir.internal.time.TimerTask;
import dev.weir.internal.worker.WorkerContext;

/** What the kernel does on each tick of a pool that is in use: it measures the rate, and makes up for held-up workers. */
final class Housekeeping implements TimerTask {

    private final PoolView view;
    private final WorkerPool workers;
    private long nextTick;
    private int startingAtLastTick;

    Housekeeping(PoolView view, WorkerPool workers) {
        this.view = view;
        this.workers = workers;
    }

    @Override
    public long run(long now) {
        if (now < nextTick) {
            return nextTick;
        }
        nextTick = now + Limits.TICK;
        boolean working = view.isWorking();
        view.sampler.observe(view.ended(), now);
        int starting = Math.max(0, view.workerCount() - view.workers().size());
        int heldUp = Math.min(starting, startingAtLastTick); // As by a thread factory that blocks.
        startingAtLastTick = starting;
        for (WorkerContext worker : view.workers()) {
            heldUp += worker.checkHeldUp() ? 1 : 0;
        }
        workers.counts.heldUp = heldUp;
        workers.balance();
        return working || heldUp > 0 || view.sampler.isHighRate() ? nextTick : Clock.NEVER;
    }
}
