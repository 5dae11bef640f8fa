package dev.weir.internal.queue;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The items that wait for nothing but a thread. The queue alone decides their order, and has no bound of its own. An item
 * is a task or a bare {@code Runnable}. The queue may <em>hold items back</em>: all of them in a pause, or some for their cap or their share.
 *
 * <p>Any thread may call any method. Adding an item and then reading a volatile field must be sequentially consistent with
 * writing that field and then calling {@link #isEmpty}: waking and growth rely on it.
 */
public interface TaskQueue {

    /** If this throws, the item has not been added. */
    void add(Object item);

    /** Takes the item that should run next, or returns null. */
    @Nullable
    Object poll();

    /** The item that {@link #poll} would take, or null. */
    @Nullable
    Object peek();

    /** Takes an item that {@link #peek} has shown, as {@link #poll} would, unless it is no longer next. */
    boolean pollIfNext(Removable item);

    /** Whether {@link #poll} would return null. A queue that holds items back has a worker woken when it stops doing so. */
    boolean isEmpty();

    /** How many items are held back for a cap or a share, if that leaves none to take. */
    int heldBack();

    /** An item that is added after a pause has begun is not polled until it ends. Whoever ends it has to wake a worker. */
    void setPaused(boolean paused);

    boolean isPaused();

    /** Takes an item out of turn. Races with {@link #poll}: exactly one of them gets the item. */
    boolean remove(Removable item);

    /**
     * The same, for a thread that will run it.
     *
     * @param pastLimits whether it may pass a cap
     */
    boolean take(Removable item, boolean pastLimits);

    /** Whether the queue has to see each task start, so that none may go round it. */
    boolean isScheduled();

    /** Takes the item that the queue would soonest give up, among those that pass the test; or returns null. */
    @Nullable
    Object evict(Predicate<Object> test);

    /** The same, among the items that have to share their room with this one. */
    @Nullable
    Object evictBeside(Object newTask, Predicate<Object> test);

    /**
     * Shows the items as one or more lists, each in the order in which it was added to. Returning false skips the rest of a
     * list. The visitor may see an item twice, and only takes notes.
     */
    void visit(Predicate<Object> visitor);
}
