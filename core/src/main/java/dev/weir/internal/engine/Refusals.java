package dev.weir.internal.engine;

import dev.weir.internal.task.Task;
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
        return new RejectedExecutionException(message(engine, task, "rejected", reason));
    }

    /** For failing a future. */
    public static RejectedExecutionException dropped(Engine engine, Task task, String reason) {
        return new Dropped(message(engine, task, "dropped", reason));
    }

    private static String message(Engine engine, Task task, String verb, String reason) {
        return "Pool '" + engine.host().name() + "' " + verb + " task '"
                + task.label().name() + "': " + reason + " (" + engine.vitals().describe() + ")";
    }

    /** Has no stack trace: that of whichever thread did the dropping would say nothing, and cost most of the time. */
    private static final class Dropped extends RejectedExecutionException {

        private static final long serialVersionUID = 1L;

        Dropped(String message) {
            super(message);
        }

        @Override
        @SuppressWarnings("UnsynchronizedOverridesSynchronized")
        public Throwable fillInStackTrace() {
            return this;
        }
    }
}
