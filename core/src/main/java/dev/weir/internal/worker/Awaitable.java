package dev.weir.internal.worker;

import dev.weir.internal.time.Clock;
import java.util.Collection;
import java.util.List;

/** One of Weir's futures, as a waiting thread and the deadlock finder see it. */
public interface Awaitable {

    boolean isDone();

    /** Parks once, for up to this long, unless the future is done. As with any park, it may return for no reason. */
    void park(long nanos);

    /** Tells whether the future was done by the deadline, which may be {@link Clock#NEVER}. */
    default boolean parkUntilDone(long deadline) throws InterruptedException {
        while (!isDone() && parkOnce(deadline)) {
            // Woken, perhaps for no reason.
        }
        return isDone();
    }

    /** Returns false, without parking, if the deadline has passed. */
    default boolean parkOnce(long deadline) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        long left = deadline == Clock.NEVER ? Clock.NEVER : deadline - Clock.now();
        if (left > 0) {
            park(left);
        }
        return left > 0;
    }

    /** Whether a thread is parked on it. */
    default boolean hasWaiters() {
        return false;
    }

    /** What stands between now and being done. */
    Needs needs();

    /**
     * Tasks and futures that have to end first: all of them, or any one.
     *
     * @param parts a part that is neither a task nor an {@link Awaitable} is taken to end by itself
     * @param timed whether a timeout will end the need, if the parts do not
     */
    record Needs(Collection<?> parts, boolean any, boolean timed) {

        /** Nothing that Weir knows of. */
        public static final Needs NOTHING = new Needs(List.of(), false);

        public Needs(Collection<?> parts, boolean any) {
            this(parts, any, false);
        }

        public Needs timedIf(boolean condition) {
            return condition ? new Needs(parts, any, true) : this;
        }

        public static Needs only(Object part) {
            return new Needs(List.of(part), false);
        }
    }
}
