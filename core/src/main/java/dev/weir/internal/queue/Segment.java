package dev.weir.internal.queue;

import dev.weir.internal.util.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A run of slots in a {@link SegmentQueue}. Each slot goes from empty to an item to spent, once, by compare-and-set.
 */
final class Segment {

    static final Object SPENT = new Object();

    private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(Object[].class);
    private static final VarHandle NEXT = Handles.field(MethodHandles.lookup(), "next", Segment.class);
    private static final VarHandle REMOVED = Handles.field(MethodHandles.lookup(), "removed", int.class);

    /** The position in the queue of the first slot. */
    final long base;

    private final @Nullable Object[] slots;

    /** Null at the end of the queue; this segment itself once the head has passed it. */
    volatile @Nullable Segment next;

    private volatile int removed;

    Segment(long base, int size) {
        this.base = base;
        this.slots = new Object[size];
    }

    int size() {
        return slots.length;
    }

    /** The slot for a position, or the nearest end if the position lies outside this segment. */
    int indexOf(long position) {
        return (int) Math.max(0, Math.min(position - base, slots.length));
    }

    @Nullable
    Object get(int index) {
        return SLOT.getVolatile(slots, index);
    }

    boolean fill(int index, Object item) {
        return SLOT.compareAndSet(slots, index, null, item);
    }

    boolean spend(int index, Object item) {
        return SLOT.compareAndSet(slots, index, item, SPENT);
    }

    /** Where the item is, or -1. Looks back from {@code near} first. Reads plainly, because {@link #spend} decides. */
    int find(Object item, int near) {
        for (int index = near - 1; index >= 0; index--) {
            if (slots[index] == item) {
                return index;
            }
        }
        for (int index = near; index < slots.length; index++) {
            if (slots[index] == item) {
                return index;
            }
        }
        return -1;
    }

    boolean relink(@Nullable Segment expected, Segment successor) {
        return NEXT.compareAndSet(this, expected, successor);
    }

    /** Counts an item taken out of turn, and tells whether that left the segment with no item. */
    boolean countRemoval() {
        return (int) REMOVED.getAndAdd(this, 1) + 1 == slots.length;
    }

    /** Whether every item was taken out of turn, so that no consumer has a reason to come here. */
    boolean isVacated() {
        return removed == slots.length;
    }
}
