package dev.weir.internal.queue;

import dev.weir.testing.Effort;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.jetbrains.lincheck.datastructures.Validate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The queue behaves as a plain list would, and no thread waits for another. With segments of one or two slots, nearly
 * every operation links, passes or sweeps one.
 */
class SegmentQueueLincheckTest {

    /** The queue starts with the items 0 to 3, so that there is something to take out of turn. */
    private static final int AT_FIRST = 4;

    @ParameterizedTest
    @ValueSource(classes = {OneSlot.class, TwoSlots.class})
    void isLinearizableAndLockFree(Class<?> subject) {
        new ModelCheckingOptions()
                .sequentialSpecification(PlainList.class)
                .checkObstructionFreedom(true)
                .actorsBefore(2)
                .threads(2)
                .actorsPerThread(3)
                .actorsAfter(1)
                .iterations(Effort.times(6))
                .invocationsPerIteration(150)
                .check(subject);
    }

    public abstract static class Subject {
        private final SegmentQueue queue;
        private final Queue<Item> everAdded = new ConcurrentLinkedQueue<>();
        private final Item[] first = new Item[AT_FIRST];

        Subject(int segmentSize) {
            queue = new SegmentQueue(segmentSize, () -> {});
            for (int value = 0; value < AT_FIRST; value++) {
                first[value] = put(value);
            }
        }

        @Operation
        public void add(@Param(gen = IntGen.class, conf = "4:5") int value) {
            put(value);
        }

        @Operation
        public Integer poll() {
            return taken(queue.poll());
        }

        @Operation
        public boolean remove(@Param(gen = IntGen.class, conf = "0:3") int value) {
            return queue.remove(first[value]) && taken(first[value]) != null;
        }

        @Operation
        public Integer removeFirst(@Param(gen = IntGen.class, conf = "2:5") int atLeast) {
            return taken(queue.evict(item -> ((Item) item).value >= atLeast));
        }

        @Operation
        public boolean isEmpty() {
            return queue.isEmpty();
        }

        @Validate
        public void everyItemLeavesOnce() {
            Integer value;
            do {
                value = poll();
            } while (value != null);
            for (Item item : everAdded) {
                if (item.timesTaken != 1) {
                    throw new IllegalStateException(item.value + " was taken " + item.timesTaken + " times");
                }
            }
        }

        private Item put(int value) {
            var item = new Item(value);
            everAdded.add(item);
            queue.add(item);
            return item;
        }

        private static Integer taken(Object found) {
            if (!(found instanceof Item item)) {
                return null;
            }
            item.timesTaken++;
            return item.value;
        }
    }

    public static final class OneSlot extends Subject {
        public OneSlot() {
            super(1);
        }
    }

    public static final class TwoSlots extends Subject {
        public TwoSlots() {
            super(2);
        }
    }

    public static final class PlainList {
        private final Deque<Integer> items =
                new ArrayDeque<>(IntStream.range(0, AT_FIRST).boxed().toList());

        public void add(int value) {
            items.add(value);
        }

        public Integer poll() {
            return items.poll();
        }

        public boolean remove(int value) {
            return items.remove(value);
        }

        public Integer removeFirst(int atLeast) {
            for (Integer value : List.copyOf(items)) {
                if (value >= atLeast && items.remove(value)) {
                    return value;
                }
            }
            return null;
        }

        public boolean isEmpty() {
            return items.isEmpty();
        }
    }

    private static final class Item extends Removable {
        final int value;
        int timesTaken;

        Item(int value) {
            this.value = value;
        }
    }
}
