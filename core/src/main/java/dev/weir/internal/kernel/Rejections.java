package dev.weir.internal.kernel;

import dev.weir.PoolRejectedExecutionException;
import dev.weir.internal.task.Call;
import dev.weir.internal.task.DroppedTask;
import dev.weir.internal.task.Task;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;

/** The exceptions of tasks that do not run. Each gives the pool, the task, the reason and the live numbers. */
public final class Rejections {

    public static final String SHUT_DOWN = "the pool is shut down";
    public static final String DEADLINE_PASSED = "it waited past its deadline";

    private Rejections() {}

    /** For throwing to the submitter. Tells the task, which has been withdrawn. */
    public static RejectedExecutionException reject(PoolView view, Task task, String reason) {
        var exception = rejected(view, task, reason);
        task.rejected(exception);
        return exception;
    }

    static RejectedExecutionException rejected(PoolView view, Task task, String reason) {
        return new PoolRejectedExecutionException(
                message(view, task, "rejected", reason), isOverShare(view, task, reason));
    }

    /** For failing the future of a {@link DroppedTask}. */
    public static Function<Task, RejectedExecutionException> dropped(PoolView view, String reason) {
        return task -> new Dropped(message(view, task, "dropped", reason), isOverShare(view, task, reason));
    }

    /** A call that came too late is judged by what its group holds. That takes a lock, which tasks are spared. */
    private static boolean isOverShare(PoolView view, Task task, String reason) {
        if (task.group() == null || view.isPaused() || view.isShutdown()) {
            return false;
        }
        return reason.startsWith(AdmissionPolicy.Refusal.OVER_SHARE.toString())
                || (task instanceof Call
                        && !reason.startsWith(AdmissionPolicy.Refusal.FULL.toString())
                        && task.dispatcher().isOfHeavyGroup());
    }

    private static String message(PoolView view, Task task, String verb, String reason) {
        PoolView.Reading reading = view.read();
        // Workers go on between the refusal and the reading.
        boolean drained =
                reason.startsWith(AdmissionPolicy.Refusal.FULL.toString()) && reading.queued() < reading.capacity();
        return "Pool '" + view.pool().name() + "' " + verb + " task '"
                + task.label().name() + "': " + reason + " (" + (drained ? "a moment later: " : "") + reading + ")";
    }

    /** The stack of whichever thread did the dropping would say nothing, so it has none. */
    private static final class Dropped extends PoolRejectedExecutionException {

        private static final long serialVersionUID = 1L;

        Dropped(String message, boolean overShare) {
            super(message, overShare);
        }

        @Override
        @SuppressWarnings("UnsynchronizedOverridesSynchronized")
        public Throwable fillInStackTrace() {
            return this;
        }
    }
}
