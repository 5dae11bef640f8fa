package dev.weir.internal.schedule;

import dev.weir.internal.queue.SegmentQueue;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/**
 * Parked tasks by due time, and in the order of arrival among equals.
 *
 * <p>Scheduling and cancelling take no lock and constant time. A new task goes into an inbox, which the timer sorts into
 * a heap when it next wakes; most timeouts are cancelled before that. A task cancelled later stays in the heap as an
 * empty shell, until shells make up half of it.
 */
final class Agenda {

    private static final int SHELLS_WORTH_A_SWEEP = 1024;

    private final SegmentQueue inbox = new SegmentQueue(() -> {});
    private final AtomicInteger shells = new AtomicInteger();
    private volatile int sweepAt = SHELLS_WORTH_A_SWEEP;

    // Guarded by this.
    private PriorityQueue<Entry> heap = new PriorityQueue<>();
    private long arrivals;

    void add(Task task) {
        inbox.add(task);
    }

    /** Lets go of a withdrawn task, and tells whether a sweep has just become worthwhile. */
    boolean forget(Task task) {
        return !inbox.remove(task) && shells.incrementAndGet() >= sweepAt;
    }

    /** Moves what is due by {@code time} to the list, and returns when the next task is due. */
    synchronized long takeDue(long time, List<Task> due) {
        sort();
        if (shells.get() >= sweepAt) {
            shells.set(0);
            heap.removeIf(entry -> !entry.task.isParked());
            heap = new PriorityQueue<>(heap); // A heap's array never shrinks.
        }
        Entry first = heap.peek();
        for (; first != null && (first.due <= time || !first.task.isParked()); first = heap.peek()) {
            due.add(heap.remove().task);
        }
        sweepAt = Math.max(SHELLS_WORTH_A_SWEEP, heap.size() / 2);
        return first == null ? Clock.NEVER : first.due;
    }

    /** Shows the visitor the tasks, in no particular order, for as long as it returns true. */
    synchronized void visit(Predicate<Task> visitor) {
        sort();
        for (Entry entry : heap) {
            if (!visitor.test(entry.task)) {
                return;
            }
        }
    }

    private void sort() {
        for (Object item = inbox.poll(); item != null; item = inbox.poll()) {
            Task task = (Task) item;
            heap.add(new Entry(task.since(), arrivals++, task));
        }
    }

    private record Entry(long due, long arrival, Task task) implements Comparable<Entry> {

        @Override
        public int compareTo(Entry other) {
            return due != other.due ? Long.compare(due, other.due) : Long.compare(arrival, other.arrival);
        }
    }
}
