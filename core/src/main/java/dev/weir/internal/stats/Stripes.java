package dev.weir.internal.stats;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * Success counters that each have one writer, so that the common outcome costs no atomic instruction. A worker borrows a
 * stripe for as long as it lives. Stripes are passed on but never merged or reset, so a sum never goes backwards.
 */
public final class Stripes {

    private static final int MAX_STRIPES = 64;

    private final int taskNames;
    private final AtomicInteger made = new AtomicInteger();
    private final List<Stripe> all = new CopyOnWriteArrayList<>();
    private final Queue<Stripe> spare = new ConcurrentLinkedQueue<>();

    Stripes(int taskNames) {
        this.taskNames = taskNames;
    }

    /** Null if all are in use. The worker then counts on the shared counters. */
    public @Nullable Stripe borrow() {
        Stripe stripe = spare.poll();
        if (stripe == null && made.get() < MAX_STRIPES && made.incrementAndGet() <= MAX_STRIPES) {
            stripe = new Stripe(taskNames);
            all.add(stripe);
        }
        return stripe;
    }

    long sum(int index) {
        long sum = 0;
        for (Stripe stripe : all) {
            sum += stripe.counts.get(Stripe.PADDING + index);
        }
        return sum;
    }

    /** One counter for each task name. */
    public final class Stripe {

        private static final int PADDING = 8;

        private final AtomicLongArray counts;

        private Stripe(int taskNames) {
            counts = new AtomicLongArray(PADDING + taskNames);
        }

        void increment(int index) {
            counts.setOpaque(PADDING + index, counts.getPlain(PADDING + index) + 1);
        }

        public void giveBack() {
            try {
                spare.add(this);
            } catch (OutOfMemoryError e) {
                // Its counts stay in the sum, and the next worker does without it.
            }
        }
    }
}
