package dev.weir.internal.task;

import dev.weir.internal.time.Clock;
import java.util.List;
import java.util.concurrent.TimeoutException;

/** One of Weir's futures, as a waiting thread and the deadlock finder see it. */
public interface Awaitable {

    boolean isDone();

    boolean hasSucceeded();

    /** Parks for up to this long, or without limit for {@link Clock#NEVER}, and tells whether the future is done. */
    boolean block(long nanos) throws InterruptedException;

    /** What stands between now and being done. */
    Needs needs();

    /**
     * Tasks and futures that have to end first: all of them, or any one.
     *
     * @param parts a part that is neither a {@link Task} nor an {@link Awaitable} is taken to end by itself
     */
    record Needs(List<?> parts, boolean any) {

        /** Nothing that Weir knows of. */
        public static final Needs NOTHING = new Needs(List.of(), false);

        public static Needs only(Object part) {
            return new Needs(List.of(part), false);
        }
    }

    /** Waits as {@link #block} does, but briefly without parking first, and in sight of deadlock rescue. */
    static boolean await(Awaitable future, Host host, long nanos) throws InterruptedException {
        if (future.isDone()) {
            return true;
        }
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        if (nanos <= 0) {
            return false;
        }
        if (host.patience().await(future, Awaitable::isDone)) {
            return true;
        }
        Runner runner = Runner.current();
        if (runner != null) {
            runner.deferredStages().release(); // The future may depend on one of them.
        }
        Waits waits = runner == null ? null : runner.waits();
        // A waiting thread can be handed a callback that waits in turn. The outer wait already stands for it.
        if (runner == null || waits == null || runner.currentWait() != null) {
            return future.block(nanos);
        }
        return waits.await(runner, future, nanos);
    }

    /** For a timed {@code get}, whose callers are ready for a {@code TimeoutException} and not for any other. */
    static void awaitOrTimeOut(Awaitable future, Host host, long nanos) throws InterruptedException, TimeoutException {
        try {
            if (!await(future, host, nanos)) {
                throw new TimeoutException();
            }
        } catch (DeadlockException hopeless) {
            throw (TimeoutException) new TimeoutException(hopeless.getMessage()).initCause(hopeless);
        }
    }
}
