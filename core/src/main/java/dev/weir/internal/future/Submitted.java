package dev.weir.internal.future;

import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.FutureKind;
import dev.weir.internal.task.Task;
import dev.weir.internal.task.Waiting;
import dev.weir.internal.time.Clock;
import dev.weir.internal.util.Handles;
import dev.weir.internal.worker.Awaitable;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A task from {@code submit} and its future, in one object.
 *
 * <p>The result goes from null, by way of {@link Waiters} if a thread has to park, to its final value. A waiter and the
 * result race for that one field: either the waiters are in place to be released, or the waiter sees the result.
 */
public class Submitted<T extends @Nullable Object> extends Task implements Future<T>, Runnable, Awaitable {

    private static final Object NULL = new Object();
    private static final Object CANCELLED = new Object();
    private static final VarHandle RESULT = Handles.field(MethodHandles.lookup(), "result", Object.class);

    private final boolean callable;
    private volatile @Nullable Object result;

    /** The payload is a {@code Callable} if {@code callable}, and else a {@code Runnable}. It might be both. */
    public Submitted(Dispatcher dispatcher, Label label, CapturedContext context, Object payload, boolean callable) {
        super(dispatcher, label, context, payload);
        this.callable = callable;
    }

    static <T extends @Nullable Object> Submitted<T> of(TaskSink sink, Callable<T> callable) {
        return new Submitted<>(
                sink.dispatcher(),
                sink.labelOf(callable),
                sink.pool().propagation().capture(),
                callable,
                true);
    }

    @Override
    protected @Nullable Object compute(Object payload) throws Throwable {
        if (callable) {
            return ((Callable<?>) payload).call();
        }
        ((Runnable) payload).run();
        return null;
    }

    @Override
    protected final boolean succeed(@Nullable Object value) {
        return settle(value == null ? NULL : value);
    }

    @Override
    protected void fail(Throwable thrown) {
        settle(new Failed(thrown));
    }

    @Override
    protected FutureKind futureKind() {
        return FutureKind.PLAIN;
    }

    @Override
    protected void abort(Throwable reason) {
        settle(reason instanceof CancellationException ? CANCELLED : new Failed(reason));
    }

    @Override
    protected final Future<?> future() {
        return this;
    }

    /** Ends the future of a task that was never offered to the pool. */
    final void cancelUnoffered() {
        settle(CANCELLED);
    }

    private boolean settle(Object outcome) {
        for (Object seen = result; isPending(seen); seen = result) {
            if (RESULT.compareAndSet(this, seen, outcome)) {
                if (seen instanceof Waiters waiters) {
                    waiters.release();
                }
                return true;
            }
        }
        return false;
    }

    private static boolean isPending(@Nullable Object result) {
        return result == null || result instanceof Waiters;
    }

    @Override
    public final boolean cancel(boolean interrupt) {
        if (isDone()) {
            return false;
        }
        if (tryCancel(interrupt)) {
            return settle(CANCELLED);
        }
        while (!isDone()) {
            Thread.yield(); // The contract has the future done when cancel returns.
        }
        return false;
    }

    @Override
    public final boolean isCancelled() {
        return result == CANCELLED;
    }

    @Override
    public final boolean isDone() {
        return !isPending(result);
    }

    @Override
    public final T get() throws InterruptedException, ExecutionException {
        Waiting.await(this, pool(), Clock.NEVER);
        return report();
    }

    @Override
    public final T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        Waiting.awaitOrTimeOut(this, pool(), unit.toNanos(timeout));
        return report();
    }

    @SuppressWarnings({"unchecked", "NullAway"})
    private T report() throws ExecutionException {
        Object outcome = result;
        if (outcome == CANCELLED) {
            throw new CancellationException();
        }
        if (outcome instanceof Failed failed) {
            throw new ExecutionException(failed.cause());
        }
        return outcome == NULL ? null : (T) outcome;
    }

    @Override
    public final void park(long nanos) {
        if (result == null) {
            RESULT.compareAndSet(this, null, new Waiters());
        }
        if (result instanceof Waiters waiters) {
            waiters.park(nanos);
        }
    }

    @Override
    public final boolean hasWaiters() {
        return result instanceof Waiters waiters && !waiters.isEmpty();
    }

    @Override
    public final Needs needs() {
        return Needs.only(this);
    }

    /** Does nothing. It lets {@code shutdownNow} list this future, which by then has failed. */
    @Override
    public final void run() {}

    @Override
    public String toString() {
        return "Task '" + label().name() + "' of pool '" + label().info().pool()
                + (isDone() ? "', done" : "', pending");
    }

    private record Failed(Throwable cause) {}
}
