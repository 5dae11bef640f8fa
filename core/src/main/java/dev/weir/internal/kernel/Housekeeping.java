package dev.weir.internal.kernel;

import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.TimerTask;
import dev.weir.internal.worker.WorkerState;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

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
        int starting = Math.max(0, workers.counts.size.get() - workers.counts.states.size());
        int heldUp = Math.min(starting, startingAtLastTick); // As by a thread factory that blocks.
        startingAtLastTick = starting;
        for (WorkerState worker : view.workers()) {
            heldUp += worker.checkHeldUp() ? 1 : 0;
        }
        workers.counts.heldUp = heldUp;
        workers.grants.dispatch();
        if (working && !view.isHighRate()) {
            watchWaitingTasks();
        }
        return working || heldUp > 0 || view.sampler.isHighRate() ? nextTick : Clock.NEVER;
    }

    /** Tasks that were expected to start at once are at the front of the queue, since few were ahead of them. */
    private void watchWaitingTasks() {
        List<Object> front = new ArrayList<>();
        view.visitQueued(item -> front.add(item) && front.size() < PoolView.BRIEF_QUEUE);
        List<Runnable> watchers = front.stream()
                .filter(Task.class::isInstance)
                .map(Task.class::cast)
                .flatMap(task -> Stream.ofNullable(task.watcher()))
                .toList();
        if (!watchers.isEmpty()) {
            view.pool().background().execute(() -> watchers.forEach(Runnable::run));
        }
    }
}
