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

    private static final int MOST = 64;

    private final int tallies;
    private final AtomicInteger made = new AtomicInteger();
    private final List<Stripe> all = new CopyOnWriteArrayList<>();
    private final Queue<Stripe> spare = new ConcurrentLinkedQueue<>();

    Stripes(int tallies) {
        this.tallies = tallies;
    }

    /** Null if all are in use. The worker then counts on the shared counters. */
    public @Nullable Stripe borrow() {
        Stripe stripe = spare.poll();
        if (stripe == null && made.get() < MOST && made.incrementAndGet() <= MOST) {
            stripe = new Stripe(tallies);
            all.add(stripe);
        }
        return stripe;
    }

    long sum(int tally) {
        long sum = 0;
        for (Stripe stripe : all) {
            sum += stripe.counts.get(Stripe.PADDING + tally);
        }
        return sum;
    }

    /** One counter for each tally. */
    public final class Stripe {

        private static final int PADDING = 8;

        private final AtomicLongArray counts;

        private Stripe(int tallies) {
            counts = new AtomicLongArray(PADDING + tallies);
        }

        void increment(int tally) {
            counts.setOpaque(PADDING + tally, counts.getPlain(PADDING + tally) + 1);
        }

        public void giveBack() {
            spare.add(this);
        }
    }
}
