package dev.weir.internal.simulation;

import dev.weir.internal.time.Clock;
import java.util.Comparator;
import java.util.PriorityQueue;

/** What will happen, in the order of simulated time. Times are in nanoseconds since the simulation began. */
public final class Events {

    public static final long MS = 1_000_000;
    public static final long SECOND = 1000 * MS;

    private final PriorityQueue<Event> pending =
            new PriorityQueue<>(Comparator.comparingLong(Event::time).thenComparingLong(Event::sequence));
    private long sequence;

    public long now() {
        return Clock.now();
    }

    public void at(long time, Runnable action) {
        if (time != Clock.NEVER) {
            pending.add(new Event(Math.max(time, now()), sequence++, action));
        }
    }

    public void after(long delay, Runnable action) {
        at(Clock.after(now(), delay), action);
    }

    long nextTime() {
        return pending.isEmpty() ? Clock.NEVER : pending.element().time;
    }

    void runNext() {
        pending.remove().action.run();
    }

    private record Event(long time, long sequence, Runnable action) {}
}
