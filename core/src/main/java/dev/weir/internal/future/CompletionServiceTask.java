package dev.weir.internal.future;

import dev.weir.Outcome;
import dev.weir.internal.stats.Label;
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
public final class CompletionServiceTask<T extends @Nullable Object> extends FutureTask<T> {

    /** Weak, because an adapter's {@code execute} may never reach a pool. */
    private static final ThreadLocal<@Nullable WeakReference<CompletionServiceTask<?>>> LATEST = new ThreadLocal<>();

    private @Nullable Object payload;

    /** Races with {@link #done} only if the pool itself ends this future, and then the task is no longer waiting. */
    private volatile @Nullable Submission submission;

    private CompletionServiceTask(Callable<T> callable, Object payload) {
        super(callable);
        this.payload = payload;
    }

    /** {@code payload} is what the caller submitted, and names the task. */
    public static <T extends @Nullable Object> RunnableFuture<T> create(Callable<T> callable, Object payload) {
        var task = new CompletionServiceTask<>(callable, payload);
        LATEST.set(new WeakReference<>(task));
        return task;
    }

    /** The task for a future of the service's own, or null for any other future. */
    static @Nullable Task adopt(TaskSink sink, Runnable action, Future<?> outer) {
        if (!outer.getClass().getName().startsWith("java.util.concurrent.ExecutorCompletionService$")) {
            return null;
        }
        var latest = LATEST.get();
        LATEST.set(null);
        CompletionServiceTask<?> inner = latest == null ? null : latest.get();
        if (inner == null || inner.isDone() || inner.payload == null) {
            return null;
        }
        var task = new Submission(sink, sink.labelOf(inner.payload), action, inner, outer);
        inner.payload = null;
        inner.submission = action == outer ? task : null; // A wrapper has to run even so.
        return task;
    }

    /** A task that is cancelled while it waits frees its slot, and the service lists it at once. */
    @Override
    protected void done() {
        Submission task = submission;
        submission = null;
        if (task != null && task.withdraw(Outcome.CANCELLED)) {
            task.outer.cancel(false);
        }
    }

    private static final class Submission extends ForeignFuture {

        private final CompletionServiceTask<?> inner;
        private final Future<?> outer;

        Submission(TaskSink sink, Label label, Runnable action, CompletionServiceTask<?> inner, Future<?> outer) {
            super(sink.dispatcher(), label, sink.pool().propagation().capture(), action, inner);
            this.inner = inner;
            this.outer = outer;
        }

        /** However the outer future ends, it puts the inner one in the service's queue. */
        @Override
        protected void abort(Throwable reason) {
            inner.setException(reason);
            outer.cancel(false);
        }

        @Override
        public boolean canHaveCallbacks() {
            return false;
        }
    }
}
