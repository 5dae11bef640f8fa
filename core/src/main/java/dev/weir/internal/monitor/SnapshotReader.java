package dev.weir.internal.monitor;

import dev.weir.PoolSnapshot;
import dev.weir.internal.kernel.Limits;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.snapshot.SnapshotValues;
import dev.weir.internal.snapshot.SnapshotValues.QueueValues;
import dev.weir.internal.snapshot.SnapshotValues.TaskValues;
import dev.weir.internal.snapshot.SnapshotValues.ThreadValues;
import dev.weir.internal.stats.Statistics;
import dev.weir.internal.time.Clock;
import dev.weir.internal.worker.WorkerState;
import java.time.Duration;
import java.util.function.LongSupplier;

/** Puts a pool's numbers together. */
public record SnapshotReader(PoolView view, HealthMonitor monitor, LongSupplier callerRuns, LongSupplier rescued) {

    public PoolSnapshot take() {
        Statistics statistics = view.pool().statistics();
        Limits limits = view.limits();
        // The outcomes first, so that they never add up to more than was submitted.
        var outcomes = statistics.outcomes();
        var tasks = new TaskValues(view.submitted(), outcomes, callerRuns.getAsLong(), rescued.getAsLong());
        int running = 0;
        int inCallbacks = 0;
        for (WorkerState worker : view.workers()) {
            if (worker.item() != null) {
                running++;
            } else if (worker.isActive()) {
                inCallbacks++;
            }
        }
        int active = running + inCallbacks;
        int queued = view.queued(Math.max(running, view.workerCount() - inCallbacks));
        long remaining = Math.min(limits.settings().queueCapacity() - queued, limits.bound() - view.held());
        long oldestAge = queued == 0 ? 0 : monitor.oldestWait(Clock.now());
        return new SnapshotValues(
                view.pool().name(),
                view.state(),
                limits.settings(),
                new ThreadValues(view.threadCount(), active, view.largestThreadCount(), limits.threads()),
                new QueueValues(queued, (int) Math.max(0, remaining), Duration.ofNanos(oldestAge)),
                tasks,
                statistics.waitTime(),
                statistics.runTime(),
                monitor.findings());
    }
}
