package dev.weir.internal.queue;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Holds back all the items of another queue while it is paused.
 *
 * <p>An item that is added after a pause has begun is not handed out until it ends. A poll races with the pause, so it looks
 * again after it has taken an item, and puts that back if it lost. The worker that does so looks at the queue once more before
 * it sleeps or leaves, and so cannot miss a resumption.
 */
public final class PausableQueue implements TaskQueue {

    private final TaskQueue inner;

    /** Ahead of everything in the inner queue. It holds at most one item for each worker. */
    private final Queue<Entry> putBack = new ConcurrentLinkedQueue<>();

    private volatile boolean paused;

    public PausableQueue(TaskQueue inner) {
        this.inner = inner;
    }

    /** Whoever resumes has to wake a worker. */
    public void setPaused(boolean paused) {
        this.paused = paused;
    }

    public boolean isPaused() {
        return paused;
    }

    @Override
    public void add(Object item) {
        inner.add(item);
    }

    @Override
    public @Nullable Object poll() {
        if (paused) {
            return null;
        }
        Entry first = putBack.poll();
        Object item = first != null ? first.item : inner.poll();
        return item != null && paused && tryPutBack(item) ? null : item;
    }

    private boolean tryPutBack(Object item) {
        try {
            return putBack.add(new Entry(item));
        } catch (OutOfMemoryError e) {
            return false; // Better started than lost.
        }
    }

    @Override
    public @Nullable Object peek() {
        if (paused) {
            return null;
        }
        Entry first = putBack.peek();
        return first != null ? first.item : inner.peek();
    }

    /** The item was added before this looks at the pause, so there is nothing to put back. */
    @Override
    public boolean pollIfNext(Removable item) {
        return !paused && (removePutBack(item) || inner.pollIfNext(item));
    }

    @Override
    public boolean isEmpty() {
        return (inner.isEmpty() && putBack.isEmpty()) || paused;
    }

    @Override
    public int heldBack() {
        return inner.heldBack();
    }

    @Override
    public boolean remove(Removable item) {
        return inner.remove(item) || removePutBack(item);
    }

    @Override
    public boolean take(Removable item, boolean pastLimits) {
        return inner.take(item, pastLimits) || removePutBack(item);
    }

    private boolean removePutBack(Removable item) {
        return !putBack.isEmpty() && takePutBack(each -> each == item) != null;
    }

    @Override
    public boolean isScheduled() {
        return inner.isScheduled();
    }

    @Override
    public @Nullable Object evict(Predicate<Object> test) {
        Object first = takePutBack(test);
        return first != null ? first : inner.evict(test);
    }

    @SuppressWarnings("ModifyCollectionInEnhancedForLoop") // It is a concurrent one.
    private @Nullable Object takePutBack(Predicate<Object> test) {
        for (Entry entry : putBack) {
            if (test.test(entry.item) && putBack.remove(entry)) {
                return entry.item;
            }
        }
        return null;
    }

    @Override
    public @Nullable Object evictBeside(Object newTask, Predicate<Object> test) {
        return inner.evictBeside(newTask, test);
    }

    @Override
    public void visit(Predicate<Object> visitor) {
        for (Entry entry : putBack) {
            if (!visitor.test(entry.item)) {
                break;
            }
        }
        inner.visit(visitor);
    }

    /** Compared by identity, since an item's own {@code equals} is user code. */
    private static final class Entry {
        final Object item;

        Entry(Object item) {
            this.item = item;
        }
    }
}
