package dev.weir.autoconfigure.task;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.support.SimpleTriggerContext;

/**
 * Keeps the history from which a {@link Trigger} works out a task's next time. The pool calls the two methods in turn
 * and never at once, so the fields need no guard.
 */
final class TriggeredTask implements Runnable {

    private final Runnable task;
    private final Trigger trigger;
    private final SimpleTriggerContext history;

    private @Nullable Instant due;
    private @Nullable Instant started;

    TriggeredTask(Runnable task, Trigger trigger, Clock clock) {
        this.task = task;
        this.trigger = trigger;
        this.history = new SimpleTriggerContext(clock);
    }

    @Override
    public void run() {
        started = history.getClock().instant();
        task.run();
    }

    /** The time until the next run, or null if there is none. */
    @Nullable
    Duration nextDelay() {
        Instant now = history.getClock().instant();
        if (due != null) {
            history.update(due, started, now);
        }
        due = trigger.nextExecution(history);
        return due == null ? null : Duration.between(now, due);
    }
}
