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

    public void add(T item) {
        Removable below;
        do {
            below = newest.get();
            item.whereabouts = below;
        } while (!newest.compareAndSet(below, item));
    }

    /** Hands over everything, newest first. */
    @SuppressWarnings("unchecked")
    public void drain(Consumer<T> taker) {
        Removable item = newest.getAndSet(null);
        while (item != null) {
            Removable below = (Removable) item.whereabouts;
            item.whereabouts = null;
            taker.accept((T) item);
            item = below;
        }
    }
}
