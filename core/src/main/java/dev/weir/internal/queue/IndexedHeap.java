package dev.weir.internal.queue;

import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** A binary heap, least rank first. Its elements know their place, so any of them can leave. It is not thread-safe. */
public final class IndexedHeap<T extends IndexedHeap.Element> {

    private final ArrayList<T> heap = new ArrayList<>();

    public @Nullable T first() {
        return heap.isEmpty() ? null : heap.get(0);
    }

    /** So that {@link #add} needs no memory. */
    public void ensureCapacity(int size) {
        heap.ensureCapacity(size);
    }

    public void add(T element, double rank) {
        element.rank = rank;
        heap.add(element);
        sift(element, heap.size() - 1);
    }

    /** Does nothing if it is in no heap. */
    public void remove(T element) {
        if (element.index >= 0) {
            T last = heap.remove(heap.size() - 1);
            if (element.index < heap.size()) {
                sift(last, element.index);
            }
            element.index = -1;
        }
    }

    private void sift(T element, int from) {
        int index = from;
        while (index > 0 && heap.get((index - 1) / 2).rank > element.rank) {
            put(index, heap.get((index - 1) / 2));
            index = (index - 1) / 2;
        }
        for (int child = 2 * index + 1; child < heap.size(); child = 2 * index + 1) {
            if (child + 1 < heap.size() && heap.get(child + 1).rank < heap.get(child).rank) {
                child++;
            }
            if (heap.get(child).rank > element.rank) {
                break;
            }
            put(index, heap.get(child));
            index = child;
        }
        put(index, element);
    }

    private void put(int index, T element) {
        heap.set(index, element);
        element.index = index;
    }

    /** It is in at most one heap. */
    public abstract static class Element {
        protected double rank;
        protected int index = -1;
    }
}
