package dev.weir.internal.simulation;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.weir.ManagedScheduledExecutor;
import java.util.concurrent.ScheduledFuture;

/** Periodic tasks on a simulated pool. */
public final class Periodic {

    private Periodic() {}

    /** The work's view has to be of a scheduled pool. */
    public static ScheduledFuture<?> every(long period, long delay, Work work) {
        var job = new Job(work, new Request(0), null, result -> {});
        return ((ManagedScheduledExecutor) work.view().get()).scheduleWithFixedDelay(job, delay, period, NANOSECONDS);
    }
}
