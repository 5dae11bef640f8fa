package dev.weir.internal.time;

import java.util.function.Predicate;

/** Stands in for the thread of a {@link PoolTimer}. */
public record SimulatedTimer(PoolTimer timer, Predicate<TimerTask> included) {

    public SimulatedTimer {
        timer.stop();
    }

    public long due() {
        return timer.plan.get();
    }

    public void run(long now) {
        timer.plan.set(Clock.NEVER);
        for (TimerTask task : timer.timerTasks) {
            if (included.test(task)) {
                timer.wakeBy(Math.max(now + 1, task.run(now)));
            }
        }
    }
}
