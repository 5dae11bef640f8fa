package dev.weir;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Something that is wrong with a pool. A pool has at most one of each kind, and it clears when its cause does.
 *
 * @param since when the cause began
 * @param evidence what was seen, in a sentence that holds no stack frame and no exception message
 * @param advice what to change, in a sentence
 * @param running the tasks that hold the workers, oldest first and capped in number
 * @param queued the waiting tasks that matter, by name, most first
 */
public record Finding(
        String pool,
        Kind kind,
        Instant since,
        String evidence,
        String advice,
        List<RunningTask> running,
        List<NameCount> queued) {

    public Finding {
        running = List.copyOf(running);
        queued = List.copyOf(queued);
    }

    /** What is wrong. */
    public enum Kind {
        /** Tasks waited in a cycle on Weir's futures lately, and were rescued or failed. */
        DEADLOCK,
        /** Every worker waits on something else, while tasks that those workers submitted are queued. */
        STARVATION,
        /** Tasks wait and none finishes. */
        STALLED,
        /** The pool is full and turns tasks away. */
        SATURATED,
        /** Tasks wait long while {@code queue-first} holds the pool below its maximum. */
        MAX_UNUSED,
        /** Every callback thread is blocked, so futures that time out or are dropped end late. */
        CALLBACKS_BLOCKED,
        /** On this JVM the pool cannot see into the JDK's own futures, so their failures are not logged. */
        UNSUPPORTED_JVM;

        /** Whether no work gets done while it lasts. */
        public boolean stopsThePool() {
            return this == STARVATION || this == STALLED;
        }
    }

    /**
     * A task on a thread.
     *
     * @param age how long it had run
     * @param stack where it was, innermost frame first; empty where that does not matter
     */
    public record RunningTask(String name, String thread, Duration age, List<StackTraceElement> stack) {

        public RunningTask {
            stack = List.copyOf(stack);
        }
    }

    /** How many tasks had one name. */
    public record NameCount(String name, int count) {}
}
