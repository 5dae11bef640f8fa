package dev.weir.internal.time;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/**
 * When the timer next has to search a set of tasks for deadlines. It stands in for a timer entry for each task, and costs
 * most tasks one read.
 *
 * <p>No deadline is missed: a task joins the set and then calls {@link #note}, and the timer calls {@link #reset} and then
 * searches the set. So either the timer finds the task, or the task's note comes after the reset.
 */
public final class EarliestDeadline {

    private final AtomicLong earliest = new AtomicLong(Clock.NEVER);
    private final LongConsumer wakeTimerBy;

    public EarliestDeadline(LongConsumer wakeTimerBy) {
        this.wakeTimerBy = wakeTimerBy;
    }

    /** Does nothing for {@link Clock#NEVER}. */
    public void note(long deadline) {
        while (deadline != Clock.NEVER) {
            long known = earliest.get();
            if (known <= deadline) {
                return;
            }
            if (earliest.compareAndSet(known, deadline)) {
                wakeTimerBy.accept(deadline);
                return;
            }
        }
    }

    public long get() {
        return earliest.get();
    }

    public void reset() {
        earliest.set(Clock.NEVER);
    }
}
