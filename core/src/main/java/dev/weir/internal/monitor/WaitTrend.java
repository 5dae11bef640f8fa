package dev.weir.internal.monitor;

import dev.weir.internal.time.Clock;
import java.util.concurrent.TimeUnit;

/**
 * Tells for how long the pool has been falling behind: tasks start after long waits, new ones join them, and neither the wait
 * nor the queue falls. So a batch, a burst that drains, and a pool that starts nothing are not. It is given the time.
 */
final class WaitTrend {

    static final long LASTS = TimeUnit.SECONDS.toNanos(7);

    /** Work that stops coming for this long is a batch. */
    private static final long ARRIVAL_GAP = TimeUnit.SECONDS.toNanos(3);

    /** A wait below this share of its peak is falling. */
    private static final double FALLEN = 0.7;

    /** A queue below this share of its first length is draining. */
    private static final double DRAINED = 0.8;

    /** If fewer of the new tasks than this share join the wait, they are only those that happen to be on their way. */
    private static final double JOINING = 0.1;

    private static final Reading NONE = new Reading(0, 0, 0, 0, 0);

    private Reading last = NONE;
    private long lookedAt;
    private long arrivedAt;
    private long joinedAt;
    private long mostJoined;
    private long since = Clock.NEVER;
    private long peakWait;
    private Reading first = NONE;

    /**
     * The last three count from when the pool was built.
     *
     * @param arrivals the tasks offered, without follow-ups
     * @param lateStarts the tasks that started after a long wait
     */
    record Reading(long oldestWait, long waiting, long arrivals, long lateStarts, long lost) {

        /** A task that is served at once, beside another group's batch, does not add to this. */
        long joined() {
            return waiting + lateStarts + lost;
        }
    }

    long update(long now, Reading reading) {
        boolean isLong = reading.oldestWait >= Impact.LONG_WAIT && now - lookedAt <= ARRIVAL_GAP;
        long joined = reading.joined();
        if (joined > mostJoined || !isLong) {
            mostJoined = joined;
            joinedAt = now;
        }
        arrivedAt = reading.arrivals > last.arrivals ? now : arrivedAt;
        if (!isLong
                || reading.oldestWait < FALLEN * peakWait
                || reading.waiting < DRAINED * first.waiting
                || (now - since >= LASTS && joined - first.joined() < JOINING * (reading.arrivals - first.arrivals))
                || now - Math.min(arrivedAt, joinedAt) > ARRIVAL_GAP) {
            since = Clock.NEVER;
            peakWait = 0;
            first = NONE;
        } else if (since == Clock.NEVER && reading.lateStarts > last.lateStarts) {
            since = now;
            first = reading;
        }
        peakWait = Math.max(peakWait, reading.oldestWait);
        last = reading;
        lookedAt = now;
        return Math.max(0, now - since);
    }
}
