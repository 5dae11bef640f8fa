package dev.weir.internal.fair;

import dev.weir.internal.fair.Entry.State;
import dev.weir.internal.queue.IntrusiveList;
import dev.weir.internal.worker.GroupKey;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which task gets a free thread. It is given the time, and takes no lock.
 *
 * <ol>
 *   <li>Tasks at a {@link Cap} or at {@code max-active-per-group} wait.
 *   <li>Of the rest, it is the turn of the {@link PriorityClass} with the least {@link Usage}, and of its {@link Flow} with the least.
 *   <li>If the {@link Threshold} holds that flow back, the thread stays free. The others have had more, so this keeps the shares.
 *       The exception is a lower class whose share is held by one flow's long tasks: see {@link #findBehindLongTasks}.
 *   <li>Only a task that its parent may be waiting for can be {@linkplain Threshold#exempts exempt} from 2 and 3.
 * </ol>
 */
final class FairScheduler {

    final Flows flows = new Flows();

    /** Oldest first. */
    final IntrusiveList<Entry> queued = new IntrusiveList<>();

    final IntrusiveList<Entry> running = new IntrusiveList<>();

    int deferred;

    private final Threshold threshold = flows.threshold;
    private long sequence;
    private int queuedDescendants;

    /** What the priority class that was last served had used. */
    private double virtualTime;

    /** Applies to the tasks that are queued or running too. Deferred ones move when they are queued. */
    void setRules(ShareRules rules, long now) {
        List<Entry> entries = Stream.concat(running.stream(), queued.stream()).toList();
        flows.setRules(rules);
        for (Entry entry : entries) {
            State state = entry.state;
            long since = entry.since;
            register(entry, now);
            if (state == State.RUNNING) {
                start(entry, since, now);
            } else {
                enqueue(entry, since, now);
            }
        }
    }

    // The way in.

    /** Counts a task as deferred, in the queue where it belongs now. If this throws, nothing has changed. */
    void register(Entry entry, long now) {
        FlowQueue queue = flows.classOf(entry).hold(flows.rules().groupOf(entry), flows.capOf(entry), entry.depth);
        remove(entry, now);
        entry.queue = queue;
        entry.state = State.DEFERRED;
        deferred++;
    }

    /** If this throws, the task is not queued. */
    void enqueue(Entry entry, long since, long now) {
        if (entry.state == State.OUTSIDE
                || entry.queue.cap != flows.capOf(entry)
                || entry.queue.flow != flows.flowOf(entry)) {
            register(entry, now);
        }
        deferred--;
        entry.state = State.QUEUED;
        entry.since = since;
        entry.sequence = sequence++;
        queued.addLast(entry.poolNode);
        countQueued(entry, 1, now);
        classOf(entry).enqueue(entry, now);
    }

    /** Moves a task to a greater depth, if it is still queued. */
    void deepen(Entry entry, int depth, long now) {
        if (entry.state != State.QUEUED) {
            return;
        }
        PriorityClass priorityClass = classOf(entry);
        FlowQueue deeper = priorityClass.hold(entry.queue.flow.group, entry.queue.cap, depth);
        queuedDescendants += entry.queue.depth == 0 ? 1 : 0;
        priorityClass.dequeue(entry, now);
        priorityClass.release(entry.queue);
        entry.depth = depth;
        entry.queue = deeper;
        priorityClass.enqueue(entry, now);
    }

    /** Forgets a task that got no slot. Its flow counts the refusal, if it has other tasks. */
    void noteRefusal(Entry entry, long now) {
        remove(entry, now);
        Flow flow = flows.flowOf(entry);
        if (flow != null) {
            flow.rejected++;
        }
    }

    // Choosing.

    /** Allocates nothing, so it is safe while the heap is full. */
    boolean hasReady(long now) {
        return peek(now) != null;
    }

    /** The task that {@link #poll} would start. */
    @Nullable
    Entry peek(long now) {
        FlowQueue inTurn = findInTurn(now);
        FlowQueue allowed = findAllowed(inTurn, now);
        FlowQueue exempt = findExempt(inTurn, allowed != null, now);
        return first(exempt != null ? exempt : allowed);
    }

    /** Starts the task that should have the next thread, or returns null. */
    @Nullable
    Entry poll(long now) {
        FlowQueue inTurn = findInTurn(now);
        FlowQueue allowed = findAllowed(inTurn, now);
        FlowQueue exempt = findExempt(inTurn, allowed != null, now);
        Entry entry = first(exempt != null ? exempt : allowed);
        if (entry == null) {
            return null;
        }
        entry.exempt = exempt != null;
        if (!entry.exempt) {
            virtualTime = Math.max(virtualTime, classOf(entry).used(now));
            classOf(entry).noteTurn(entry.queue.flow, now);
        }
        start(entry, now, now);
        return entry;
    }

    private static @Nullable Entry first(@Nullable FlowQueue queue) {
        return queue == null ? null : queue.entries.element();
    }

    /** Rules 1 and 2. */
    private @Nullable FlowQueue findInTurn(long now) {
        PriorityClass least = null;
        FlowQueue inTurn = null;
        for (PriorityClass priorityClass : flows.classes) {
            if (priorityClass.queued > 0 && (least == null || priorityClass.rank(now) < least.rank(now))) {
                FlowQueue next = priorityClass.next(now);
                least = next != null ? priorityClass : least;
                inTurn = next != null ? next : inTurn;
            }
        }
        return inTurn;
    }

    /** Rule 3. */
    private @Nullable FlowQueue findAllowed(@Nullable FlowQueue inTurn, long now) {
        return inTurn == null || threshold.allows(inTurn.flow, now)
                ? inTurn
                : findBehindLongTasks(flows.classOf(inTurn.flow.priority), now);
    }

    /**
     * One flow's long tasks can hold the whole share of a lower class. They cannot be stopped, so the class's smaller flows get that share
     * again, from the threads that would stay free.
     */
    private @Nullable FlowQueue findBehindLongTasks(PriorityClass heldBack, long now) {
        for (PriorityClass other : flows.classes) {
            FlowQueue next = other.weight >= heldBack.weight || other.queued == 0 ? null : other.next(now);
            if (next != null
                    && (other.runningUpTo(next.flow) + 1) * heldBack.weight <= heldBack.running * other.weight
                    && threshold.allows(next.flow, now)) {
                return next;
            }
        }
        return null;
    }

    /**
     * An exempt task takes a thread that would stay free. It goes ahead of another flow's turn only if its own flow has stalled:
     * parents that wait are charged for their threads, so that flow's turn might never come.
     */
    private @Nullable FlowQueue findExempt(@Nullable FlowQueue queueInTurn, boolean threadIsWanted, long now) {
        if (queuedDescendants == 0) {
            return null;
        }
        Flow inTurn = queueInTurn == null ? null : queueInTurn.flow;
        for (PriorityClass priorityClass : flows.classes) {
            for (Flow flow = priorityClass.busyAndWaiting.first(); flow != null; flow = flow.waitingNode.following()) {
                if (!threadIsWanted || (flow != inTurn && now - flow.changedAt() > Flow.QUICK)) {
                    FlowQueue deepest = flow.deepestQueue();
                    if (deepest != null
                            && threshold.exempts(deepest, inTurn == null || flow == inTurn, now)
                            && !flows.isAtLimit(flow.group)) {
                        return deepest;
                    }
                }
            }
        }
        return null;
    }

    /** The running tasks that hold its cap, or else its group's limit; none if neither is reached. */
    List<Entry> holdersOfLimit(Entry entry) {
        Cap cap = flows.capOf(entry);
        GroupKey group = flows.rules().groupOf(entry);
        if (!cap.isReached() && !flows.isAtLimit(group)) {
            return List.of();
        }
        return running.stream()
                .filter(other -> cap.isReached()
                        ? other.queue.cap == cap && !other.inCallbacks
                        : other.queue.flow.group.equals(group))
                .toList();
    }

    /** Counts a deferred or queued task as running since then, whether or not it is its turn. */
    void start(Entry entry, long since, long now) {
        if (entry.state == State.QUEUED) {
            Flow flow = entry.queue.flow;
            flow.meanWait += (now - entry.since - flow.meanWait) / Flow.MEMORY;
        }
        leaveState(entry, now);
        entry.state = State.RUNNING;
        entry.since = since;
        running.addLast(entry.poolNode);
        countRunning(entry, 1, now);
    }

    // The way out.

    /** Call when a running task has ended, but keeps its thread. */
    void enterCallbacks(Entry entry) {
        if (entry.state == State.RUNNING) {
            entry.inCallbacks = true;
            countInCallbacks(entry, 1);
        }
    }

    private static void countInCallbacks(Entry entry, int change) {
        entry.queue.inCallbacks += change;
        entry.queue.cap.running -= change;
        entry.queue.cap.held -= change;
    }

    /** Call when a task has run. */
    void finish(Entry entry, long now) {
        if (entry.state == State.RUNNING) {
            entry.queue.flow.recordRun(now - entry.since);
            flows.pastRuns.record(entry.queue.flow.hash, now - entry.since);
            entry.queue.exemptFinished += entry.exempt ? 1 : 0;
        }
        remove(entry, now);
    }

    /** Forgets a task in any state. */
    void remove(Entry entry, long now) {
        if (entry.state != State.OUTSIDE) {
            leaveState(entry, now);
            entry.state = State.OUTSIDE;
            classOf(entry).release(entry.queue);
        }
    }

    private void leaveState(Entry entry, long now) {
        if (entry.state == State.RUNNING) {
            running.remove(entry.poolNode);
            countRunning(entry, -1, now);
        } else if (entry.state == State.QUEUED) {
            queued.remove(entry.poolNode);
            countQueued(entry, -1, now);
            classOf(entry).dequeue(entry, now);
        } else {
            deferred--;
        }
    }

    private void countQueued(Entry entry, int change, long now) {
        classOf(entry).countQueued(change, virtualTime, now);
        queuedDescendants += entry.queue.depth > 0 ? change : 0;
    }

    private void countRunning(Entry entry, int change, long now) {
        PriorityClass priorityClass = classOf(entry);
        priorityClass.countRunning(change, now - entry.since, virtualTime, threshold.threads, now);
        priorityClass.countRunning(entry, change, now);
        threshold.countRunning(entry.queue.flow, change, now);
        countInCallbacks(entry, entry.inCallbacks ? change : 0);
    }

    private PriorityClass classOf(Entry entry) {
        return flows.classOf(entry.queue.flow.priority);
    }
}
