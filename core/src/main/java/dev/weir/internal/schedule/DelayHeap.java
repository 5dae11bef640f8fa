package dev.weir.internal.schedule;

import dev.weir.internal.queue.Inbox;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import java.util.PriorityQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * Deferred tasks by due time, and in the order of arrival among equals.
 *
 * <p>Scheduling and cancelling never wait, and take constant time on average. A new task goes into an inbox, which is
 * sorted into a heap in batches; most timeouts are cancelled before that. A cancelled task stays where it is, without its
 * payload, until the inbox is sorted or such tasks make up half of the heap. Running out of memory loses no task.
 */
final class DelayHeap {

    private static final int BATCH = 512;
    private static final int CANCELLED_WORTH_A_SWEEP = 1024;

    private final Inbox<Task> inbox = new Inbox<>();
    private final LongSupplier deferred;
    private final Lock lock = new ReentrantLock();

    // Guarded by the lock.
    private PriorityQueue<Entry> heap = new PriorityQueue<>();
    private long arrivals;

    /** {@code deferred} is the pool's count, which includes every task here that is not cancelled. */
    DelayHeap(LongSupplier deferred) {
        this.deferred = deferred;
    }

    void add(Task task) {
        inbox.add(task);
    }

    /** Call when a task has been added or withdrawn. Tells whether {@link #takeDue} has a sweep to do. */
    boolean noteChange() {
        // By chance, since a count would be one more cache line for threads to fight over.
        if (ThreadLocalRandom.current().nextInt(BATCH) != 0 || !lock.tryLock()) {
            return false;
        }
        try {
            sort();
            return isMostlyCancelled();
        } catch (OutOfMemoryError e) {
            return true;
        } finally {
            lock.unlock();
        }
    }

    /** Hands over what is due by {@code time}, outside the lock, and returns when the next task is due. */
    long takeDue(long time, Consumer<Task> taker) {
        for (boolean first = true; ; first = false) {
            Entry next;
            lock.lock();
            try {
                if (first) {
                    sortAndSweep();
                }
                next = heap.peek();
                if (next == null || (next.due > time && next.task.isDeferred())) {
                    return next == null ? Clock.NEVER : next.due;
                }
                heap.remove();
            } finally {
                lock.unlock();
            }
            taker.accept(next.task);
        }
    }

    /** Shows the visitor the deferred tasks, in no particular order, for as long as it returns true. */
    void visit(Predicate<Task> visitor) {
        lock.lock();
        try {
            sort();
            for (Entry entry : heap) {
                if (entry.task.isDeferred() && !visitor.test(entry.task)) {
                    return;
                }
            }
        } finally {
            lock.unlock();
        }
    }

    private void sortAndSweep() {
        sort();
        if (isMostlyCancelled()) {
            heap.removeIf(entry -> !entry.task.isDeferred());
            heap = new PriorityQueue<>(heap); // A heap's array never shrinks.
        }
    }

    private boolean isMostlyCancelled() {
        return heap.size() > 2 * deferred.getAsLong() + CANCELLED_WORTH_A_SWEEP;
    }

    private void sort() {
        inbox.drain(task -> {
            if (task.isDeferred()) {
                heap.add(new Entry(task.since(), arrivals++, task));
            }
        });
    }

    private record Entry(long due, long arrival, Task task) implements Comparable<Entry> {

        @Override
        public int compareTo(Entry other) {
            return due != other.due ? Long.compare(due, other.due) : Long.compare(arrival, other.arrival);
        }
    }
}
