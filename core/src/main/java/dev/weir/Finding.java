package dev.weir;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Something that is wrong with a pool. It is immutable. A pool has at most one of each kind, which clears when its
 * cause does.
 *
 * <p>Weir implements this interface, and later releases add methods to it.
 */
public interface Finding {

    /** {@return the pool's name} */
    String pool();

    /** {@return what is wrong} */
    Kind kind();

    /** {@return when the cause began, or when the task that now causes it took over from another} */
    Instant since();

    /** {@return what was seen, in a sentence that holds no stack frame and no exception message} */
    String evidence();

    /** {@return what to change, in a sentence or two} */
    String advice();

    /** {@return the tasks that hold the workers, oldest first and capped in number} */
    List<RunningTask> running();

    /** {@return the waiting tasks that matter, by name, most first} */
    List<NameCount> queued();

    /** What is wrong. Later releases add constants. */
    enum Kind {
        /** Tasks waited in a cycle on Weir's futures lately, and were rescued, failed or reported. */
        DEADLOCK,
        /** Every worker waits on something else, while tasks that those workers submitted are queued. */
        STARVATION,
        /** Tasks wait and none finishes. */
        STALLED,
        /** Tasks have run for far longer than is usual, and others wait for them or their number keeps growing. */
        STUCK,
        /** A task has run for longer than {@code slow-task-after}. */
        SLOW_TASK,
        /** Most runs of one task name fail. */
        FAILING,
        /** New work keeps arriving, and waits are long and do not fall; or a periodic task keeps starting late. */
        BACKLOG,
        /** The pool is paused. */
        PAUSED,
        /** The pool refuses or drops tasks, for want of room or of time. */
        SATURATED,
        /** Tasks wait long while {@code queue-first} holds the pool below its maximum. */
        MAX_UNUSED,
        /** Every callback thread is blocked, so futures that time out or are dropped end late. */
        CALLBACKS_BLOCKED,
        /** On this JVM the pool cannot inspect the JDK's own futures, so their failures are not logged. */
        UNSUPPORTED_JVM;

        /** {@return whether no work gets done while it lasts} */
        public boolean stopsThePool() {
            return this == STARVATION || this == STALLED;
        }
    }

    /** A task on a thread. */
    interface RunningTask {

        /** {@return what {@link ManagedExecutor#cancel} takes, or null if this is no task that is running on the pool} */
        @Nullable
        String id();

        /** {@return the task's name} */
        String name();

        /** {@return the thread's name} */
        String thread();

        /** {@return how long the task had run} */
        Duration age();

        /** {@return the text of its {@linkplain ManagedExecutor#serial serial} key, or null; it may be private data} */
        @Nullable
        String serialKey();

        /** {@return the values that it was submitted with, of the {@linkplain ManagedExecutor#reportMdcKeys reported keys}} */
        Map<String, String> mdc();

        /** {@return its stack trace, innermost frame first; empty where that does not matter} */
        List<StackTraceElement> stack();
    }

    /**
     * How many tasks had one name.
     *
     * @param name the tasks' name
     * @param count how many there were
     */
    record NameCount(String name, int count) {}
}
