package dev.weir.internal.engine;

import dev.weir.internal.task.Task;
import java.io.Serializable;
import java.util.concurrent.RejectedExecutionException;

/** The exceptions of tasks that do not run. Each gives the pool, the task, the reason and the live numbers. */
public final class Refusals {

    public static final String SHUT_DOWN = "the pool is shut down";

    private Refusals() {}

    /** As {@link #rejected}, and tells the task, which has been withdrawn. */
    public static RejectedExecutionException refuse(Engine engine, Task task, String reason) {
        var exception = rejected(engine, task, reason);
        task.refused(exception);
        return exception;
    }

    /** For throwing to the submitter. */
    public static RejectedExecutionException rejected(Engine engine, Task task, String reason) {
        return new RejectedExecutionException(
                message(engine, task, "rejected", reason).toString());
    }

    /** For failing a future. */
    public static RejectedExecutionException dropped(Engine engine, Task task, String reason) {
        return new Dropped(message(engine, task, "dropped", reason));
    }

    private static Message message(Engine engine, Task task, String verb, String reason) {
        return new Message(
                engine.host().name(),
                verb,
                task.label().name(),
                reason,
                engine.vitals().read());
    }

    private record Message(String pool, String verb, String task, String reason, Vitals.Reading load)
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
