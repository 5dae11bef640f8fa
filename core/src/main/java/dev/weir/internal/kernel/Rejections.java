package dev.weir.internal.kernel;

import dev.weir.internal.task.DroppedTask;
import dev.weir.internal.task.Task;
import java.io.Serializable;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;

/** The exceptions of tasks that do not run. Each gives the pool, the task, the reason and the live numbers. */
public final class Rejections {

    public static final String SHUT_DOWN = "the pool is shut down";

    private Rejections() {}

    /** For throwing to the submitter. Tells the task, which has been withdrawn. */
    public static RejectedExecutionException reject(PoolView view, Task task, String reason) {
        var exception = rejected(view, task, reason);
        task.rejected(exception);
        return exception;
    }

    static RejectedExecutionException rejected(PoolView view, Task task, String reason) {
        return new RejectedExecutionException(
                message(view, task, "rejected", reason).toString());
    }

    /** For failing the future of a {@link DroppedTask}. */
    public static Function<Task, RejectedExecutionException> dropped(PoolView view, String reason) {
        return task -> new Dropped(message(view, task, "dropped", reason));
    }

    private static Message message(PoolView view, Task task, String verb, String reason) {
        return new Message(view.pool().name(), verb, task.label().name(), reason, view.read());
    }

    private record Message(String pool, String verb, String task, String reason, PoolView.Reading load)
            implements Serializable {

        @Override
        public String toString() {
            return "Pool '" + pool + "' " + verb + " task '" + task + "': " + reason + " (" + load + ")";
        }
    }

    /** Cheap, as few are ever read. The stack of whichever thread did the dropping would say nothing, so it has none. */
    private static final class Dropped extends RejectedExecutionException {

        private static final long serialVersionUID = 1L;

        private final Message message;

        Dropped(Message message) {
            this.message = message;
        }

        @Override
        public String getMessage() {
            return message.toString();
        }

        @Override
        @SuppressWarnings("UnsynchronizedOverridesSynchronized")
        public Throwable fillInStackTrace() {
            return this;
        }
    }
}
