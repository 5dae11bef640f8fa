package dev.weir.internal.stats;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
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

    Stripes(int taskNames) {
        this.taskNames = taskNames;
    }

    /** Null if all are in use. The worker then counts on the shared counters. */
    public @Nullable Stripe borrow() {
        for (Stripe stripe : all) {
            if (!stripe.borrowed.get() && stripe.borrowed.compareAndSet(false, true)) {
                return stripe;
            }
        }
        if (made.get() >= MAX_STRIPES || made.incrementAndGet() > MAX_STRIPES) {
            return null;
        }
        var stripe = new Stripe(taskNames);
        all.add(stripe);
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
    public static final class Stripe {

        private static final int PADDING = 8;

        private final AtomicLongArray counts;
        private final AtomicBoolean borrowed = new AtomicBoolean(true);

        private Stripe(int taskNames) {
            counts = new AtomicLongArray(PADDING + taskNames);
        }

        void increment(int index) {
            counts.setOpaque(PADDING + index, counts.getPlain(PADDING + index) + 1);
        }

        public void giveBack() {
            borrowed.set(false);
        }
    }
}
