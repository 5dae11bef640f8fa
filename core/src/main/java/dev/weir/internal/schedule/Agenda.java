package dev.weir.internal.schedule;

import dev.weir.internal.queue.Inbox;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * Parked tasks by due time, and in the order of arrival among equals.
 *
 * <p>Scheduling and cancelling never wait, and take constant time on average. A new task goes into an inbox, which is
 * sorted into a heap in batches; most timeouts are cancelled before that. A cancelled task stays where it is as an empty
 * shell, until the inbox is sorted or shells make up half of the heap.
 */
final class Agenda {

    private static final int BATCH = 512;
    private static final int SHELLS_WORTH_A_SWEEP = 1024;

    private final Inbox<Task> inbox = new Inbox<>();
    private final LongSupplier parked;
    private final Lock lock = new ReentrantLock();

    // Guarded by the lock.
    private PriorityQueue<Entry> heap = new PriorityQueue<>();
    private long arrivals;

    /** {@code parked} is the pool's count, which includes every task here that is not a shell. */
    Agenda(LongSupplier parked) {
        this.parked = parked;
    }

    void add(Task task) {
        inbox.add(task);
    }

    /** Call when a task has been added or withdrawn. Tells whether {@link #takeDue} has shells to sweep. */
    boolean noteChange() {
        // By chance, since a count would be one more cache line for threads to fight over.
        if (ThreadLocalRandom.current().nextInt(BATCH) != 0 || !lock.tryLock()) {
            return false;
        }
        try {
            sort();
            return isMostlyShells();
        } finally {
            lock.unlock();
        }
    }

    /** Moves what is due by {@code time} to the list, and returns when the next task is due. */
    long takeDue(long time, List<Task> due) {
        lock.lock();
        try {
            sort();
            if (isMostlyShells()) {
                heap.removeIf(entry -> !entry.task.isParked());
                heap = new PriorityQueue<>(heap); // A heap's array never shrinks.
            }
            Entry first = heap.peek();
            for (; first != null && (first.due <= time || !first.task.isParked()); first = heap.peek()) {
                due.add(heap.remove().task);
            }
            return first == null ? Clock.NEVER : first.due;
        } finally {
            lock.unlock();
        }
    }

    /** Shows the visitor the parked tasks, in no particular order, for as long as it returns true. */
    void visit(Predicate<Task> visitor) {
        lock.lock();
        try {
            sort();
            for (Entry entry : heap) {
                if (entry.task.isParked() && !visitor.test(entry.task)) {
                    return;
                }
            }
        } finally {
            lock.unlock();
        }
    }

    private boolean isMostlyShells() {
        return heap.size() > 2 * parked.getAsLong() + SHELLS_WORTH_A_SWEEP;
    }

    private void sort() {
        List<Task> newestFirst = new ArrayList<>();
        inbox.drain(task -> {
            if (task.isParked()) {
                newestFirst.add(task);
            }
        });
        for (int i = newestFirst.size() - 1; i >= 0; i--) {
            Task task = newestFirst.get(i);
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
