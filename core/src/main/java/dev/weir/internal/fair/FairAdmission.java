package dev.weir.internal.fair;

import dev.weir.internal.overload.Share;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a new task can expect of the pool, given its flow: whether it may wait, for how long, and at whose cost. */
final class FairAdmission {

    private final FairScheduler scheduler;
    private final Flows flows;
    private final Threshold threshold;

    FairAdmission(FairScheduler scheduler) {
        this.scheduler = scheduler;
        this.flows = scheduler.flows;
        this.threshold = flows.threshold;
    }

    /**
     * The rule of the {@link Threshold}, for the queue: a backlog may grow to its priority's weight times the room that is free. Tasks
     * under a cap are a backlog of their own, so that they cannot shut out the rest of their group.
     *
     * @param room how many tasks may wait in the pool
     * @param direct whether the task waits for nothing but a thread
     */
    boolean isOverShare(Entry entry, long room, boolean direct, long now) {
        Flow flow = flows.flowOf(entry);
        if ((flow == null || !flows.rules().hasGroups()) && flows.rules().limitOf(entry) == ShareRules.UNLIMITED) {
            return false;
        }
        Tasks own = Tasks.of(flow, flows.capOf(entry));
        int threads = (int) Math.ceil(threadsFor(entry, flow, own, flow != null && threshold.isQuick(flow, now), now));
        int backlog = own.deferred + Math.max(0, own.runnable() - threads);
        if (own.runnable() < threads && (direct || backlog == 0)) {
            return false;
        }
        int aboutToStart = Math.min(own.queued, Math.max(0, threads - own.running));
        long free = room - (scheduler.deferred + scheduler.queued.size() - aboutToStart);
        return backlog >= flows.classOf(entry).weight * free;
    }

    /** Whether its flow has several tasks, and at least twice as many as the other flows have on average. */
    boolean isHeavy(Entry entry) {
        Flow flow = flows.flowOf(entry);
        long own = flow == null ? 0 : flow.held;
        int all = scheduler.deferred + scheduler.queued.size() + scheduler.running.size();
        int others =
                Stream.of(flows.classes).mapToInt(each -> each.flows.size()).sum() - 1;
        return own > 1 && own * others >= 2 * (all - own);
    }

    /** Whether a thread would be free for it, although the queue is full. */
    boolean isShutOutOfFreeThread(Entry entry, long room) {
        return scheduler.deferred + scheduler.queued.size() >= room
                && scheduler.running.size() + flows.classOf(entry).newFlows() < threshold.threads;
    }

    /** The part of the pool that the task will wait for. The pool's run time is 0 if unknown. */
    Share shareOf(Entry entry, double poolRunNanos, long now) {
        Flow flow = flows.flowOf(entry);
        double past =
                flow != null && flow.isOverdue(now) ? 0 : flows.pastRuns.ifQuicker(flows.hashOf(entry), poolRunNanos);
        if (flow == null) { // It waits only behind other new flows.
            return new Share(scheduler.running.size() + flows.classOf(entry).newFlows(), threshold.threads, past, null);
        }
        Tasks own = Tasks.of(flow, flows.capOf(entry));
        double runNanos = flow.runsSeen >= Flow.ENOUGH_RUNS ? flow.meanRun : past;
        boolean quick = flow.runsSeen > 0
                ? threshold.isQuick(flow, now)
                : threshold.isQuick(past > 0 ? past : poolRunNanos, now);
        // However busy the pool is, a flow that runs nothing gets its turn.
        double least = Math.min(1, (double) threshold.threads / Math.max(1, flows.classOf(entry).waitingFlows));
        double threads = Math.max(least, threadsFor(entry, flow, own, quick, now));
        return new Share(own.runnable(), threads, runNanos, flow.forecast());
    }

    /** How many threads tasks like this one will soon have, if they want them. */
    private double threadsFor(Entry entry, @Nullable Flow flow, Tasks own, boolean quick, long now) {
        PriorityClass ownClass = flows.classOf(entry);
        int available = threshold.threads + (flow == null ? 0 : flow.running);
        double others = 0;
        for (PriorityClass priorityClass : flows.classes) {
            int competing = priorityClass.waitingFlows;
            available -= priorityClass.running;
            // Only a flow with a backlog of quick tasks will give way soon. Any other keeps the threads that it has.
            for (Flow other = priorityClass.busyAndWaiting.first();
                    other != null;
                    other = other.waitingNode.following()) {
                if (other != flow) {
                    available += threshold.isQuick(other, now) ? other.running : 0;
                    competing -= threshold.isQuick(other, now) ? 0 : 1;
                }
            }
            others += priorityClass == ownClass
                    ? competing - (flow != null && flow.queued > 0 ? 1 : 0)
                    : Math.min(1, competing) * (double) priorityClass.weight / ownClass.weight;
        }
        Cap cap = flows.capOf(entry);
        int limit = Math.min(
                cap.max - (cap.held - own.runnable() - own.deferred),
                flows.rules().limitOf(flows.rules().groupOf(entry)));
        return Math.max(own.running, Math.min(limit, threshold.share(available, others, quick, now)));
    }

    /** The tasks of the new task's own backlog, oldest first at each depth. */
    Stream<Entry> backlogOf(Entry newTask) {
        Cap cap = flows.capOf(newTask);
        return Stream.ofNullable(flows.flowOf(newTask))
                .flatMap(flow -> flow.queues.stream())
                .filter(queue -> queue.cap == cap)
                .sorted(Comparator.comparingInt(queue -> queue.depth))
                .flatMap(queue -> queue.entries.stream());
    }

    /** The tasks of one flow under one cap. */
    private record Tasks(int deferred, int queued, int running) {

        static Tasks of(@Nullable Flow flow, Cap cap) {
            int held = 0;
            int queued = 0;
            int running = 0;
            for (FlowQueue queue : flow == null ? List.<FlowQueue>of() : flow.queues) {
                if (queue.cap == cap) {
                    held += queue.held - queue.inCallbacks;
                    queued += queue.entries.size();
                    running += queue.running - queue.inCallbacks;
                }
            }
            return new Tasks(held - queued - running, queued, running);
        }

        int runnable() {
            return queued + running;
        }
    }
}
