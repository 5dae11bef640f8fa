package dev.weir;

import static java.util.Objects.requireNonNull;

import dev.weir.internal.time.Clock;
import dev.weir.internal.worker.Scope;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The time after which the current thread's work is of no use. It comes from {@link #within}, or from the pool that runs
 * the work.
 *
 * <p>A deadline never stops code that is running. It acts on the tasks and calls that this code gives to a pool with
 * {@linkplain PoolSettings#inheritDeadline inherit-deadline}. Any other pool ignores it.
 */
public final class Deadline {

    private Deadline() {}

    /**
     * Runs code on this thread under a deadline. An earlier one that the thread already has stays in force.
     *
     * @param limit the time from now; if it is not above 0, the deadline has passed already
     * @param code runs to its end, however long that takes
     * @param <T> the result
     * @param <E> the checked exception, if any
     * @return what the code returns
     * @throws E what the code throws
     */
    public static <T extends @Nullable Object, E extends Throwable> T within(
            Duration limit, ThrowingSupplier<T, E> code) throws E {
        long deadline = Clock.after(Clock.now(), TimeUnit.NANOSECONDS.convert(requireNonNull(limit, "limit")));
        return under(Math.min(deadline, Scope.current().deadline()), code);
    }

    /**
     * Runs code on this thread with no deadline. This is for work that others share, or that must outlive the request.
     *
     * @param code the work
     * @param <T> the result
     * @param <E> the checked exception, if any
     * @return what the code returns
     * @throws E what the code throws
     */
    public static <T extends @Nullable Object, E extends Throwable> T none(ThrowingSupplier<T, E> code) throws E {
        return under(Clock.NEVER, code);
    }

    /**
     * Gives the time that is left, for the timeout of a query or an HTTP call. Many clients take 0 to mean no limit.
     *
     * @return zero once the deadline has passed; empty if this thread has none
     */
    public static Optional<Duration> remaining() {
        long deadline = Scope.current().deadline();
        return deadline == Clock.NEVER
                ? Optional.empty()
                : Optional.of(Duration.ofNanos(Math.max(0, deadline - Clock.now())));
    }

    private static <T extends @Nullable Object, E extends Throwable> T under(long deadline, ThrowingSupplier<T, E> code)
            throws E {
        requireNonNull(code, "code");
        Scope outer = Scope.current().withDeadline(deadline).enter();
        try {
            return code.get();
        } finally {
            outer.enter();
        }
    }
}
