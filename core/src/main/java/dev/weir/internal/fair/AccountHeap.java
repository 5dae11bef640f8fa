package dev.weir.internal.fair;

import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** A binary heap by time used. Its elements know their index, so one can leave or change in logarithmic time. */
final class AccountHeap<T extends Account<T>> {

    private final ArrayList<T> heap = new ArrayList<>();

    @Nullable
    T first() {
        return heap.isEmpty() ? null : heap.get(0);
    }

    /** So that {@link #add} needs no memory. */
    void ensureCapacity(int size) {
        heap.ensureCapacity(size);
    }

    void trim() {
        heap.trimToSize();
    }

    void add(T account) {
        account.index = heap.size();
        heap.add(account);
        update(account);
    }

    void remove(T account) {
        T last = heap.remove(heap.size() - 1);
        if (account.index < heap.size()) {
            put(account.index, last);
            update(last);
        }
        account.index = -1;
    }

    void update(T account) {
        int index = account.index;
        while (index > 0 && heap.get((index - 1) / 2).used > account.used) {
            put(index, heap.get((index - 1) / 2));
            index = (index - 1) / 2;
        }
        for (int child = 2 * index + 1; child < heap.size(); child = 2 * index + 1) {
            if (child + 1 < heap.size() && heap.get(child + 1).used < heap.get(child).used) {
                child++;
            }
            if (heap.get(child).used > account.used) {
                break;
            }
            put(index, heap.get(child));
            index = child;
        }
        put(index, account);
    }

    private void put(int index, T account) {
        heap.set(index, account);
        account.index = index;
    }
}
