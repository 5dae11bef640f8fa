package dev.weir.internal.engine;

import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;

/**
 * Under {@code queue-timeout}, refuses new work that could not start in time, and still lets in the follow-ups of work
 * already accepted. Otherwise an overloaded pool spends itself on the first halves of jobs whose second halves expire.
 */
final class Door {

    /** Fewer tasks than this say nothing about the pool's pace. */
    private static final int EVIDENCE = 20;

    private final Engine engine;
    private volatile Reading last = new Reading(0, 0, 0);

    Door(Engine engine) {
        this.engine = engine;
    }

    /** How many tasks the pool may hold once this one is in. */
    static long boundFor(Task task, Tuning tuning) {
        boolean overdraws = tuning.queueTimeout() != Clock.NEVER && task.isFollowUp();
        return tuning.bound() + (overdraws ? 2L * tuning.max() : 0);
    }

    /** Asked only while a {@code queue-timeout} is set, and before the task has a place. */
    boolean admits(Task task, Tuning tuning) {
        long ahead = engine.runnable() - tuning.max();
        if (ahead <= 0 || task.isFollowUp()) {
            return true;
        }
        return ahead * nanosPerTask(tuning) < tuning.queueTimeout();
    }

    /** The pace at which the backed-up pool has lately got rid of tasks; 0 if unknown. */
    private long nanosPerTask(Tuning tuning) {
        Reading before = last;
        long passed = engine.passed();
        if (passed - before.passed < EVIDENCE) {
            return before.nanosPerTask;
        }
        long now = Clock.now();
        long elapsed = now - before.at;
        long pace = elapsed > 4 * tuning.queueTimeout() ? 0 : elapsed / (passed - before.passed);
        last = new Reading(now, passed, pace);
        return pace;
    }

    private record Reading(long at, long passed, long nanosPerTask) {}
}
