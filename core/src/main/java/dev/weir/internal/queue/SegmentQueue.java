package dev.weir.internal.queue;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A lock-free FIFO queue for many producers and consumers, in linked array segments. It has no bound of its own. Adding
 * and taking an item each cost one compare-and-set, on the item's slot.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>Slots fill strictly in order, so the first empty slot is the end of the queue. Nobody waits for a thread that
 *       has claimed a slot but not yet written it, because those are one step.
 *   <li>The two hints only say where to start looking. Every slot before the fill hint is filled, and every slot before
 *       the take hint is spent. Both stay true for ever, so hints need no fence, and a slow thread that writes an old one
 *       costs a short scan.
 *   <li>Every item is reachable from the head. Only a segment with no item left is passed or unlinked, and never the
 *       last one.
 * </ul>
 */
public final class SegmentQueue {

    private static final int SEGMENT_SIZE = 256;
    private static final BooleanSupplier ALWAYS = Boolean.TRUE::booleanValue;

    // Producers write one hint and consumers the other, so each has 128 bytes to itself.
    private static final int FILL_HINT = 16;
    private static final int TAKE_HINT = 32;
    private final AtomicLongArray hints = new AtomicLongArray(48);

    private final AtomicReference<Segment> head;
    private final AtomicReference<Segment> tail;

    /** Vacated segments to go before the next sweep. It grows with the queue, which keeps removal constant on average. */
    private final AtomicInteger untilSweep = new AtomicInteger(1);

    private final AtomicBoolean sweeping = new AtomicBoolean();

    private final Runnable onContention;

    /** {@code onContention} is run by a consumer that has lost an item to another. */
    public SegmentQueue(Runnable onContention) {
        this(SEGMENT_SIZE, onContention);
    }

    /** Tiny segments let a model checker reach the links between them. */
    SegmentQueue(int segmentSize, Runnable onContention) {
        this.onContention = onContention;
        var first = new Segment(0, segmentSize);
        head = new AtomicReference<>(first);
        tail = new AtomicReference<>(first);
    }

    /** If this throws, the item has not been added. */
    public void add(Object item) {
        for (Segment segment = current(tail); ; segment = extend(segment)) {
            if (item instanceof Removable removable) {
                removable.location = segment; // Published by the fill.
            }
            for (int index = segment.indexOf(hints.getOpaque(FILL_HINT)); index < segment.size(); index++) {
                if (segment.fill(index, item)) {
                    hints.setOpaque(FILL_HINT, segment.base + index + 1);
                    return;
                }
            }
        }
    }

    /** The segment after a full one, which is made if there is none. */
    private Segment extend(Segment full) {
        if (full.next == null) {
            full.relink(null, new Segment(full.base + full.size(), full.size()));
        }
        Segment next = successor(full);
        tail.compareAndSet(full, next);
        return next;
    }

    /** Takes the oldest item, or returns null if there is none. */
    public @Nullable Object poll() {
        return pollIf(ALWAYS);
    }

    /** The same, but returns null unless the condition holds after the item has been added. */
    public @Nullable Object pollIf(BooleanSupplier condition) {
        for (Segment segment = current(head); ; segment = pass(segment)) {
            for (int index = takeHint(segment);
                    index < segment.size();
                    index = Math.max(index + 1, takeHint(segment))) {
                Object item = segment.get(index);
                if (item == Segment.SPENT) {
                    continue;
                }
                if (item == null || !condition.getAsBoolean()) {
                    return null;
                }
                if (tryTake(segment, index, item)) {
                    noteSpent(segment, index);
                    return item;
                }
                onContention.run();
            }
            if (segment.next == null) {
                return null;
            }
        }
    }

    public @Nullable Object peek() {
        for (Segment segment = current(head); ; segment = pass(segment)) {
            for (int index = takeHint(segment); index < segment.size(); index++) {
                Object item = segment.get(index);
                if (item != Segment.SPENT) {
                    return item;
                }
                noteSpent(segment, index); // With no consumer at work, removals would leave ever more to scan.
            }
            if (segment.next == null) {
                return null;
            }
        }
    }

    public boolean isEmpty() {
        return peek() == null;
    }

    private int takeHint(Segment segment) {
        return segment.indexOf(hints.getOpaque(TAKE_HINT));
    }

    private void noteSpent(Segment segment, int index) {
        hints.setOpaque(TAKE_HINT, segment.base + index + 1);
    }

    /** Moves the head past a spent segment that has a successor. */
    private Segment pass(Segment spent) {
        if (head.compareAndSet(spent, successor(spent))) {
            // A dead segment in the old generation would otherwise keep all later ones alive through young collections.
            spent.next = spent;
        }
        return current(head);
    }

    /** Takes an item out of turn. Races with {@link #poll} for the slot: exactly one of them gets the item. */
    public boolean remove(Removable item) {
        if (!(item.location instanceof Segment segment)) {
            return false;
        }
        int index = segment.find(item, segment.indexOf(hints.getOpaque(FILL_HINT)));
        return index >= 0 && removeAt(segment, index, item);
    }

    /** Takes the oldest item that passes the test, or returns null. */
    public @Nullable Object evict(Predicate<Object> test) {
        if (isEmpty()) {
            return null;
        }
        return walk((segment, index, item) -> test.test(item) && removeAt(segment, index, item));
    }

    /** Shows items to the visitor, oldest first, for as long as it returns true. It may see an item twice. */
    public void visit(Predicate<Object> visitor) {
        walk((segment, index, item) -> !visitor.test(item));
    }

    private @Nullable Object walk(Stop stop) {
        for (Segment segment = current(head); ; segment = successor(segment)) {
            for (int index = takeHint(segment); index < segment.size(); index++) {
                Object item = segment.get(index);
                if (item == null || (item != Segment.SPENT && stop.at(segment, index, item))) {
                    return item;
                }
            }
            if (segment.next == null) {
                return null;
            }
        }
    }

    private boolean removeAt(Segment segment, int index, Object item) {
        if (!tryTake(segment, index, item)) {
            return false;
        }
        if (segment.countRemoval() && untilSweep.decrementAndGet() <= 0 && sweeping.compareAndSet(false, true)) {
            untilSweep.set(1 + unlinkVacatedSegments() / 8);
            sweeping.set(false);
        }
        return true;
    }

    private static boolean tryTake(Segment segment, int index, Object item) {
        if (!segment.spend(index, item)) {
            return false;
        }
        if (item instanceof Removable removable) {
            removable.location = null;
        }
        return true;
    }

    /**
     * Returns how many segments remain. One thread sweeps at a time, and changes only links that are already set, so it
     * cannot race with a producer's. An unlinked segment keeps its link, for threads that are still on it.
     */
    private int unlinkVacatedSegments() {
        int kept = 1;
        Segment previous = current(head);
        for (Segment segment = previous.next; segment != null && segment != previous; segment = previous.next) {
            Segment after = segment.next;
            // The relink fails, harmlessly, if the head has just passed `previous`.
            if (after == null || after == segment || !segment.isVacated() || !previous.relink(segment, after)) {
                previous = segment;
                kept++;
            }
        }
        return kept;
    }

    /** Where to go on from a segment that has a link: its successor, or the head if that has passed it. */
    private Segment successor(Segment segment) {
        Segment next = segment.next;
        return next == null || next == segment ? current(head) : next;
    }

    @SuppressWarnings("NullAway") // Neither end is ever null.
    private static Segment current(AtomicReference<Segment> end) {
        return end.get();
    }

    private interface Stop {
        boolean at(Segment segment, int index, Object item);
    }
}
