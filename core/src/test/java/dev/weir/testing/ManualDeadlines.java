package dev.weir.testing;

import dev.weir.ManagedExecutor;
import dev.weir.internal.Internals;
import dev.weir.internal.kernel.SimulatedWorkers;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.SimulatedTimer;
import dev.weir.internal.timeout.RunTimeout;
import dev.weir.internal.timeout.RunningDeadlines;
import dev.weir.internal.timeout.WaitingDeadlines;
import java.time.Duration;

/** Takes over a new pool's timer, so that a test can give deadlines of hours and say when they pass. */
public final class ManualDeadlines {

    private final SimulatedTimer timer;

    public ManualDeadlines(ManagedExecutor pool) {
        timer = new SimulatedTimer(
                new SimulatedWorkers(Internals.kernelOf(pool)).timer(),
                task -> task instanceof WaitingDeadlines
                        || task instanceof RunningDeadlines
                        || task instanceof RunTimeout);
    }

    /** Does what the timer would this long from now, provided that it has been asked to wake by then. */
    public void passTo(Duration fromNow) {
        long time = Clock.now() + fromNow.toNanos();
        if (timer.due() <= time) {
            timer.run(time);
        }
    }
}
