package dev.weir.internal.queue;

import dev.weir.internal.util.ThreadStripe;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Items that many threads add one by one, and one thread at a time takes all at once. It is a stack for each {@link ThreadStripe}, linked through the
 * items, so adding costs one compare-and-set and no memory. So an item must be neither queued nor run
 * until it has been taken.
 */
public final class Inbox<T extends Removable> {

    private static final int SPACING = 32;

    private final AtomicReferenceArray<@Nullable Removable> newest =
            new AtomicReferenceArray<>((ThreadStripe.COUNT + 1) * SPACING);

    /** The draining thread's own. */
    private @Nullable Removable oldestTaken;

    public void add(T item) {
        int top = (ThreadStripe.current() + 1) * SPACING;
        Removable below;
        do {
            below = newest.get(top);
            item.location = below;
        } while (!newest.compareAndSet(top, below, item));
    }

    /** Hands over everything, each thread's oldest first. If the taker throws, that item and the rest stay for the next call. */
    public void drain(Consumer<T> taker) {
        handOver(taker);
        for (int top = SPACING; top < newest.length(); top += SPACING) {
            for (Removable item = newest.get(top) == null ? null : newest.getAndSet(top, null); item != null; ) {
                Removable older = (Removable) item.location;
                item.location = oldestTaken;
                oldestTaken = item;
                item = older;
            }
        }
        handOver(taker);
    }

    @SuppressWarnings("unchecked")
    private void handOver(Consumer<T> taker) {
        for (Removable item = oldestTaken; item != null; item = oldestTaken) {
            taker.accept((T) item);
            oldestTaken = (Removable) item.location;
            item.location = null;
        }
    }
}
