package dev.weir.internal.worker;

import dev.weir.internal.time.Clock;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One wait of a worker for a future. Its identity tells it from a later wait for the same future. */
public final class Wait {

    private final Awaitable future;
    private final long deadline;
    private final boolean interruptible;
    private volatile @Nullable List<StackTraceElement> stack;
    private volatile boolean reported;
    private volatile @Nullable String failure;

    /**
     * @param deadline may be {@link Clock#NEVER}
     * @param interruptible whether the interrupt of a {@code run-timeout} would end it
     */
    public Wait(Awaitable future, long deadline, boolean interruptible) {
        this.future = future;
        this.deadline = deadline;
        this.interruptible = interruptible;
    }

    public Awaitable future() {
        return future;
    }

    public long deadline() {
        return deadline;
    }

    public boolean isInterruptible() {
        return interruptible;
    }

    /** The waiter's stack. It is read once, since before JDK 21 that stops the whole JVM. */
    public List<StackTraceElement> stack(Supplier<List<StackTraceElement>> read) {
        List<StackTraceElement> known = stack;
        if (known == null) {
            known = read.get();
            stack = known;
        }
        return known;
    }

    /** Whether it is known to be part of a deadlock that was left alone. */
    public boolean isReported() {
        return reported;
    }

    public void markReported() {
        reported = true;
    }

    /** Why the wait has to end with an exception, or null. */
    public @Nullable String failure() {
        return failure;
    }

    public void fail(String reason) {
        failure = reason;
    }
}
