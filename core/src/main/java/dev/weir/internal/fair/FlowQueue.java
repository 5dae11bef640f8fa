package dev.weir.internal.fair;

import dev.weir.internal.queue.IndexedHeap;
import dev.weir.internal.queue.IntrusiveList;

/** The tasks of one {@link Flow} that have the same cap and depth, and so are always held back or let go together. */
final class FlowQueue extends IndexedHeap.Element {

    final Flow flow;
    final Cap cap;
    final int depth;
    final Idle idle;
    final IntrusiveList<Entry> entries = new IntrusiveList<>();

    private final IntrusiveList.Node<FlowQueue> node = new IntrusiveList.Node<>(this);

    /** Deferred, queued or running. */
    int held;

    int running;
    int inCallbacks;

    // Of the tasks that were exempt from the threshold.
    int exemptRunning;
    long exemptFinished;

    FlowQueue(Flow flow, int depth, Idle idle) {
        this.flow = flow;
        this.cap = idle.cap;
        this.depth = depth;
        this.idle = idle;
    }

    /** Whether it has a task that its cap would let start. */
    boolean isOpen() {
        return entries.size() > 0 && !cap.isReached();
    }

    boolean isOlderThan(FlowQueue other) {
        return entries.element().sequence < other.entries.element().sequence;
    }

    void joinIdle() {
        if (flow.isNew()) {
            idle.ofNewFlows.addLast(node);
        } else {
            idle.byRank.add(this, flow.rank(flow.changedAt()));
        }
    }

    void leaveIdle() {
        if (node.isLinked()) {
            idle.ofNewFlows.remove(node);
        }
        idle.byRank.remove(this);
    }

    /** The queues of one priority and cap whose flows wait and run nothing. There may be millions. */
    static final class Idle {
        final Cap cap;
        final IntrusiveList<FlowQueue> ofNewFlows = new IntrusiveList<>();
        final IndexedHeap<FlowQueue> byRank = new IndexedHeap<>();

        /** How many queues belong here when they are idle. */
        int members;

        Idle(Cap cap) {
            this.cap = cap;
        }
    }
}
