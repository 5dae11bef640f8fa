package dev.weir.internal.fair;

import dev.weir.Priority;
import dev.weir.internal.overload.Forecast;
import dev.weir.internal.queue.IntrusiveList;
import dev.weir.internal.worker.GroupKey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The tasks of one group at one priority, which is what threads are shared between. It exists only while it has tasks. */
final class Flow extends Usage {

    /** A wait or a run of up to this long holds nobody up. */
    static final double QUICK = TimeUnit.MILLISECONDS.toNanos(100);

    /** Means are over about this many tasks. */
    static final int MEMORY = 8;

    /** Admission control trusts a mean of this many. */
    static final int ENOUGH_RUNS = MEMORY / 2;

    final GroupKey group;
    final Priority priority;

    /** Of those two, and never 0. */
    final int hash;

    /** Its place among the {@link PriorityClass#busy} flows, and among those of them that wait. */
    final IntrusiveList.Node<Flow> busyNode = new IntrusiveList.Node<>(this);

    final IntrusiveList.Node<Flow> waitingNode = new IntrusiveList.Node<>(this);

    /** Deepest first. Most flows have one. Loops go by index, since an iterator would need memory. */
    final List<FlowQueue> queues = new ArrayList<>(1);

    /** Deferred, queued or running. */
    int held;

    /** As the timer last saw it. */
    boolean hasParkedTask;

    int runsSeen;
    double meanRun;
    double meanWait;
    long rejected;

    /** The sum of the times at which its running tasks started. It may overflow, which cancels out in their ages. */
    long startTimes;

    private @Nullable Forecast forecast;

    Flow(GroupKey group, Priority priority) {
        super(1);
        this.group = group;
        this.priority = priority;
        this.hash = hashOf(group, priority);
    }

    @SuppressWarnings("EnumOrdinal")
    static int hashOf(GroupKey group, Priority priority) {
        return 4 * group.hashCode() + priority.ordinal() + 1;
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
        int index = 0;
        while (index < queues.size() && !queues.get(index).isOpen()) {
            index++;
        }
        return index < queues.size() ? queues.get(index) : null;
    }

    /** Of those that no cap holds back. There has to be one. */
    Entry newestEntry() {
        return queues.stream()
                .filter(FlowQueue::isOpen)
                .map(queue -> queue.entries.last())
                .max(Comparator.comparingLong(entry -> entry.sequence))
                .orElseThrow();
    }

    /** The depth of its deepest running task that was exempt from the threshold; 0 if it has none. */
    int deepestExempt() {
        for (int i = 0; i < queues.size(); i++) {
            if (queues.get(i).exemptRunning > 0) {
                return queues.get(i).depth;
            }
        }
        return 0;
    }

    /** Makes it if need be. */
    FlowQueue queueFor(FlowQueue.Idle idle, int depth) {
        int index = 0;
        for (; index < queues.size() && queues.get(index).depth >= depth; index++) {
            if (queues.get(index).idle == idle && queues.get(index).depth == depth) {
                return queues.get(index);
            }
        }
        idle.byRank.ensureCapacity(idle.members + 1);
        queues.add(index, new FlowQueue(this, depth, idle));
        idle.members++;
        return queues.get(index);
    }
}
