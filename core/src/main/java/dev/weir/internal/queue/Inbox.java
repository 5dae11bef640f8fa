package dev.weir.internal.queue;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Items that many threads add one by one, and one thread at a time takes all at once. It is a stack linked through the
 * items, so adding costs one compare-and-set and no memory. So an item must be neither queued nor run
 * until it has been taken.
 */
public final class Inbox<T extends Removable> {

    private final AtomicReference<@Nullable Removable> newest = new AtomicReference<>();

    /** The draining thread's own. */
    private @Nullable Removable oldestTaken;

    public void add(T item) {
        Removable below;
        do {
            below = newest.get();
            item.location = below;
        } while (!newest.compareAndSet(below, item));
    }

    /** Hands over everything, oldest first. If the taker throws, that item and the rest stay for the next call. */
    public void drain(Consumer<T> taker) {
        handOver(taker);
        for (Removable item = newest.getAndSet(null); item != null; ) {
            Removable older = (Removable) item.location;
            item.location = oldestTaken;
            oldestTaken = item;
            item = older;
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
