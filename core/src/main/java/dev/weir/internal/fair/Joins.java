package dev.weir.internal.fair;

import dev.weir.internal.util.ThreadStacks;
import dev.weir.internal.worker.WorkerState;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** Looks for flows that may be waiting for their own queued tasks. The JDK's futures say only that a thread is parked, and not for what. */
final class Joins {

    private Joins() {}

    /**
     * A task that a timer or another library submits has no parent. So if a flow has stalled in a join, its newest task counts as a
     * child. A wrong guess costs one thread, since there is no other until that one ends.
     */
    static void lookFor(FairScheduler scheduler, long now) {
        Set<Flow> stalledInJoin = new HashSet<>();
        Set<Flow> guessing = new HashSet<>();
        scheduler.running.stream().forEach(entry -> entry.queue.flow.hasParkedTask = false);
        scheduler.running.stream().filter(entry -> entry.queue.flow.queued > 0).forEach(entry -> {
            Flow flow = entry.queue.flow;
            WorkerState worker = entry.worker();
            Object blocker = worker == null ? null : LockSupport.getBlocker(worker.thread());
            flow.hasParkedTask |= blocker != null;
            if (entry.guessed) {
                guessing.add(flow);
            } else if (worker != null && ThreadStacks.isInJdkJoin(worker.thread()) && flow.isStalled(now)) {
                stalledInJoin.add(flow);
            }
        });
        stalledInJoin.removeAll(guessing);
        for (Flow flow : stalledInJoin) {
            FlowQueue deepest = flow.deepestQueue();
            // One that is deeper than every exempt task is about to start anyway.
            if (deepest != null
                    && deepest.depth <= flow.deepestExempt()
                    && scheduler.flows.threshold.canSpareThread(now)) {
                Entry newest = flow.newestEntry();
                scheduler.deepen(newest, flow.deepestExempt() + 1, now);
                newest.guessed = true;
            }
        }
    }
}
