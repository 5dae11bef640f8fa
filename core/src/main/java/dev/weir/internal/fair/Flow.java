package dev.weir.internal.fair;

import dev.weir.Priority;
import dev.weir.internal.overload.Forecast;
import dev.weir.internal.queue.IntrusiveList;
import dev.weir.internal.worker.GroupKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The tasks of one group at one priority, which is what threads are shared between. It exists only while it has tasks. */
final class Flow extends Usage {

    /** A wait or a run of up to this long holds nobody up. */
    static final double QUICK = TimeUnit.MILLISECONDS.toNanos(100);

    /** Means are over about this many tasks. */
    static final int MEMORY = 8;

    private static final Comparator<FlowQueue> DEEPEST_FIRST = Comparator.comparingInt(queue -> -queue.depth);

    final GroupKey group;
    final Priority priority;

    /** Of those two, and never 0. */
    final int hash;

    /** Its place among the {@link PriorityClass#busy} flows. */
    final IntrusiveList.Node<Flow> busyNode = new IntrusiveList.Node<>(this);

    /** Deepest first. Most flows have one. Loops go by index, since an iterator would need memory. */
    final List<FlowQueue> queues = new ArrayList<>(1);

    /** Deferred, queued or running. */
    int held;

    int runsSeen;
    double meanRun;
    double meanWait;
    long rejected;

    /** The sum of the times at which its running tasks started. It may overflow, which cancels out in their ages. */
    long startTimes;

    private @Nullable Forecast forecast;

    @SuppressWarnings("EnumOrdinal")
    Flow(GroupKey group, Priority priority) {
        super(1);
        this.group = group;
        this.priority = priority;
        this.hash = 4 * group.hashCode() + priority.ordinal() + 1;
    }

    /** Whether it has yet to start a task. */
    boolean isNew() {
        return changedAt() == 0;
    }

    /** Whether its running tasks are, on average, older than is usual. */
    boolean isOverdue(long now) {
        return running * now - startTimes > running * longRun();
    }

    /** Whether none of its tasks has started or ended for longer than is usual. It may be hanging. */
    boolean isStalled(long now) {
        return now - changedAt() > longRun();
    }

    private double longRun() {
        return Math.max(QUICK, 1.5 * meanRun);
    }

    void recordRun(long nanos) {
        runsSeen = Math.min(runsSeen + 1, MEMORY);
        meanRun += (nanos - meanRun) / runsSeen;
    }

    Forecast forecast() {
        if (forecast == null) {
            forecast = new Forecast();
        }
        return forecast;
    }

    /** The queue with its oldest task that no cap holds back. */
    @Nullable
    FlowQueue oldestQueue() {
        FlowQueue oldest = null;
        for (int i = 0; i < queues.size(); i++) {
            FlowQueue queue = queues.get(i);
            if (queue.isOpen() && (oldest == null || queue.isOlderThan(oldest))) {
                oldest = queue;
            }
        }
        return oldest;
    }

    /** The deepest one that no cap holds back. */
    @Nullable
    FlowQueue deepestQueue() {
        return first(FlowQueue::isOpen);
    }

    /** The depth of its deepest running task that was exempt from the threshold; 0 if it has none. */
    int deepestExempt() {
        FlowQueue deepest = first(queue -> queue.exemptRunning > 0);
        return deepest == null ? 0 : deepest.depth;
    }

    @Nullable
    FlowQueue first(Predicate<FlowQueue> test) {
        for (int i = 0; i < queues.size(); i++) {
            if (test.test(queues.get(i))) {
                return queues.get(i);
            }
        }
        return null;
    }

    void add(FlowQueue queue) {
        queues.add(queue);
        queues.sort(DEEPEST_FIRST);
    }
}
