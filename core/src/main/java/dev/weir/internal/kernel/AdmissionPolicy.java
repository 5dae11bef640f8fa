package dev.weir.internal.kernel;

import dev.weir.internal.task.Task;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a task may ask its dispatcher for a slot, in a pool that has sharing, {@code queue-timeout} or deadlines. What becomes of a
 * task that is refused is not its concern.
 */
public interface AdmissionPolicy {

    /** Admits the task through its dispatcher and returns null, or says why not. */
    @Nullable
    Refusal tryAdmit(Task task);

    /** Why a task was not admitted. */
    enum Refusal {
        FULL("the pool is full"),
        OVER_SHARE("its group is over its share of the pool"),
        TOO_LATE("it could not start within the queue-timeout"),
        NO_PERMIT_IN_TIME("a call got no permit within the block-timeout"),
        MISSES_DEADLINE("it could not finish before its deadline"),
        PAST_DEADLINE("its deadline had already passed");

        private final String text;

        Refusal(String text) {
            this.text = text;
        }

        /** Whether a free slot would not help. */
        public boolean isForTime() {
            return this != FULL && this != OVER_SHARE;
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
