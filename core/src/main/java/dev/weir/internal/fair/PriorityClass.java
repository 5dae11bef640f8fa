package dev.weir.internal.fair;

import dev.weir.Priority;
import dev.weir.internal.fair.FlowQueue.Idle;
import dev.weir.internal.queue.IntrusiveList;
import dev.weir.internal.worker.GroupKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The flows of one priority. Classes share thread time by weight, and the flows of a class share it equally.
 *
 * <p>A flow is either {@link #busy}, or else each of its queues that has tasks is in the {@link Idle} queues of its cap.
 */
final class PriorityClass extends Usage {

    /** After this many new flows in a row another goes, or a stream of new groups would starve the others. */
    private static final int MAX_NEW_IN_A_ROW = 8;

    /** Greater depths are told apart only below exempt tasks. That keeps a flow's queues few under long chains of stages. */
    private static final int MAX_PLAIN_DEPTH = 6;

    final Priority priority;

    /** The flows that run tasks, or whose group was found at its limit. */
    final IntrusiveList<Flow> busy = new IntrusiveList<>();

    /** Those of them that have queued tasks. Their ranks change all the time, so they are searched. */
    final IntrusiveList<Flow> busyAndWaiting = new IntrusiveList<>();

    Map<GroupKey, Flow> flows = new HashMap<>();

    /** How many flows have queued tasks. */
    int waitingFlows;

    private final List<Idle> idle = new ArrayList<>();
    private final Threshold threshold;
    private final Predicate<Flow> isAtLimit;
    private int newInARow;

    /** What the flow that was last served had used. */
    private double virtualTime;

    PriorityClass(Priority priority, Threshold threshold, Predicate<Flow> isAtLimit) {
        super(weightOf(priority));
        this.priority = priority;
        this.threshold = threshold;
        this.isAtLimit = isAtLimit;
    }

    private static int weightOf(Priority priority) {
        return switch (priority) {
            case HIGH -> 16;
            case NORMAL -> 4;
            case LOW -> 1;
        };
    }

    /** The queue whose turn it is, whether or not the threshold allows it; null if there is none. */
    @Nullable
    FlowQueue next(long now) {
        FlowQueue firstNew = null;
        Flow least = null;
        for (int i = 0; i < idle.size(); i++) {
            if (!idle.get(i).cap.isReached()) {
                FlowQueue ofNew = firstBelowLimit(idle.get(i), true);
                firstNew = ofNew != null && (firstNew == null || ofNew.isOlderThan(firstNew)) ? ofNew : firstNew;
                FlowQueue ranked = firstBelowLimit(idle.get(i), false);
                least = ranked != null && ranksBefore(ranked.flow, least, now) ? ranked.flow : least;
            }
        }
        for (Flow flow = busyAndWaiting.first(); flow != null; flow = flow.waitingNode.following()) {
            if (ranksBefore(flow, least, now) && canHaveTurn(flow, now)) {
                least = flow;
            }
        }
        if (firstNew != null && (least == null || newInARow < MAX_NEW_IN_A_ROW || !threshold.allows(least, now))) {
            return firstNew.flow.oldestQueue();
        }
        return least == null ? null : least.oldestQueue();
    }

    /** One that may be hanging is not waited for, or the others would get no more threads than it has. */
    private boolean canHaveTurn(Flow flow, long now) {
        return flow.oldestQueue() != null
                && !isAtLimit.test(flow)
                && (!flow.isStalled(now) || threshold.allows(flow, now));
    }

    private static boolean ranksBefore(Flow flow, @Nullable Flow other, long now) {
        return other == null || flow.rank(now) < other.rank(now);
    }

    /** A group can be at its limit with tasks of another priority. Its flow is then moved out of the way. */
    private @Nullable FlowQueue firstBelowLimit(Idle queues, boolean ofNewFlows) {
        while (true) {
            FlowQueue first = ofNewFlows ? queues.ofNewFlows.first() : queues.byRank.first();
            if (first == null || !isAtLimit.test(first.flow)) {
                return first;
            }
            setBusy(first.flow, true);
        }
    }

    /** How many tasks run in the flows that have no more threads than this one would with another. */
    int runningUpTo(Flow limit) {
        int tasks = 0;
        for (Flow flow = busy.first(); flow != null; flow = flow.busyNode.following()) {
            tasks += flow.running <= limit.running + 1 ? flow.running : 0;
        }
        return tasks;
    }

    /** How many flows wait to start their first task. */
    int newFlows() {
        return idle.stream().mapToInt(queues -> queues.ofNewFlows.size()).sum();
    }

    /** Counts a task in its queue, which it returns. This is the only step that needs memory; if it throws, no task is affected. */
    FlowQueue hold(GroupKey group, Cap cap, int depth) {
        Flow known = flows.get(group);
        Flow flow = known != null ? known : new Flow(group, priority);
        FlowQueue queue =
                flow.queueFor(idleOf(cap), Math.min(depth, Math.max(MAX_PLAIN_DEPTH, flow.deepestExempt() + 1)));
        if (known == null) {
            flows.put(group, flow);
        }
        queue.held++;
        flow.held++;
        cap.held++;
        return queue;
    }

    private Idle idleOf(Cap cap) {
        for (int i = 0; i < idle.size(); i++) {
            if (idle.get(i).cap == cap) {
                return idle.get(i);
            }
        }
        idle.add(new Idle(cap));
        return idle.get(idle.size() - 1);
    }

    void release(FlowQueue queue) {
        Flow flow = queue.flow;
        queue.cap.held--;
        if (--queue.held == 0) {
            flow.queues.remove(queue);
            queue.idle.members--;
        }
        if (--flow.held == 0) {
            setBusy(flow, false);
            flows.remove(flow.group, flow);
        }
    }

    void enqueue(Entry entry, long now) {
        FlowQueue queue = entry.queue;
        waitingFlows += queue.flow.queued == 0 ? 1 : 0;
        queue.flow.countQueued(1, virtualTime, now);
        queue.entries.addLast(entry.flowNode);
        if (queue.entries.size() == 1 && !queue.flow.busyNode.isLinked()) {
            queue.joinIdle();
        }
        relist(queue.flow);
    }

    void dequeue(Entry entry, long now) {
        FlowQueue queue = entry.queue;
        queue.flow.countQueued(-1, virtualTime, now);
        waitingFlows -= queue.flow.queued == 0 ? 1 : 0;
        queue.entries.remove(entry.flowNode);
        if (queue.entries.size() == 0) {
            queue.leaveIdle();
        }
        relist(queue.flow);
    }

    private void relist(Flow flow) {
        boolean belongs = flow.queued > 0 && flow.busyNode.isLinked();
        if (belongs && !flow.waitingNode.isLinked()) {
            busyAndWaiting.addLast(flow.waitingNode);
        } else if (!belongs && flow.waitingNode.isLinked()) {
            busyAndWaiting.remove(flow.waitingNode);
        }
    }

    /** Call before starting a task in its turn. */
    void noteTurn(Flow flow, long now) {
        newInARow = flow.isNew() ? Math.min(newInARow + 1, MAX_NEW_IN_A_ROW) : 0;
        virtualTime = Math.max(virtualTime, flow.used(now));
    }

    /** Counts a task that starts or stops. */
    void countRunning(Entry entry, int change, long now) {
        FlowQueue queue = entry.queue;
        Flow flow = queue.flow;
        queue.running += change;
        queue.cap.running += change;
        queue.exemptRunning += entry.exempt ? change : 0;
        flow.startTimes += change * entry.since;
        flow.countRunning(change, now - entry.since, virtualTime, threshold.threads, now);
        setBusy(flow, flow.running > 0);
    }

    private void setBusy(Flow flow, boolean isBusy) {
        if (flow.busyNode.isLinked() == isBusy) {
            return;
        }
        if (isBusy) {
            busy.addLast(flow.busyNode);
        } else {
            busy.remove(flow.busyNode);
        }
        relist(flow);
        for (int i = 0; i < flow.queues.size(); i++) {
            FlowQueue queue = flow.queues.get(i);
            if (isBusy) {
                queue.leaveIdle();
            } else if (queue.entries.size() > 0) {
                queue.joinIdle();
            }
        }
    }

    /** Gives back what many groups at once have made the tables grow to. */
    void shrink() {
        if (idle.removeIf(queues -> queues.members == 0) && flows.isEmpty()) {
            flows = new HashMap<>();
        }
    }
}
