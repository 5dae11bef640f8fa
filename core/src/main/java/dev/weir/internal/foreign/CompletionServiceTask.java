package dev.weir.internal.foreign;

import dev.weir.Outcome;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.FutureKind;
import dev.weir.internal.task.PoolServices;
import dev.weir.internal.task.Task;
import java.lang.ref.WeakReference;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RunnableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The future that {@code ExecutorCompletionService} gives its caller. The service asks the pool for it, hides it in a
 * future of its own, and passes that to {@code execute} on the same thread. A thread-local joins the two again.
 */
final class CompletionServiceTask<T extends @Nullable Object> extends FutureTask<T> {

    /** Weak, because an adapter's {@code execute} may never reach a pool. */
    private static final ThreadLocal<@Nullable WeakReference<CompletionServiceTask<?>>> LATEST = new ThreadLocal<>();

    private @Nullable Object payload;

    /** Races with {@link #done} only if the pool itself ends this future, and then the task is no longer waiting. */
    private volatile @Nullable Task submission;

    /** The service's own future. However that ends, it puts this one in the service's queue. */
    private volatile @Nullable Future<?> outer;

    private CompletionServiceTask(Callable<T> callable, Object payload) {
        super(callable);
        this.payload = payload;
    }

    /** {@code payload} is what the caller submitted, and names the task. */
    static <T extends @Nullable Object> RunnableFuture<T> create(Callable<T> callable, Object payload) {
        var task = new CompletionServiceTask<>(callable, payload);
        LATEST.set(new WeakReference<>(task));
        return task;
    }

    /** The task for a future of the service's own, or null for any other future. */
    static @Nullable Task adopt(Dispatcher dispatcher, @Nullable Label name, Runnable action, Future<?> outer) {
        if (!outer.getClass().getName().startsWith("java.util.concurrent.ExecutorCompletionService$")) {
            return null;
        }
        var latest = LATEST.get();
        LATEST.set(null);
        CompletionServiceTask<?> inner = latest == null ? null : latest.get();
        if (inner == null || inner.isDone() || inner.payload == null) {
            return null;
        }
        PoolServices pool = dispatcher.pool();
        var task = new ForeignTask(
                dispatcher,
                pool.labelOf(inner.payload, name),
                pool.propagation().capture(),
                action,
                inner,
                FutureKind.IN_PAYLOAD);
        inner.outer = outer;
        inner.payload = null;
        inner.submission = action == outer ? task : null; // A wrapper has to run even so.
        return task;
    }

    /** A task that is cancelled while it waits frees its slot, and the service lists it at once. */
    @Override
    protected void done() {
        Task task = submission;
        submission = null;
        if (task != null && task.withdraw(Outcome.CANCELLED)) {
            endOuter();
        }
    }

    void fail(Throwable reason) {
        setException(reason);
        endOuter();
    }

    private void endOuter() {
        Future<?> future = outer;
        if (future != null) {
            future.cancel(false);
        }
    }
}
