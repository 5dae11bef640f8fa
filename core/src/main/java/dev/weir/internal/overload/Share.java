package dev.weir.internal.overload;

import dev.weir.internal.task.Task;
import org.jspecify.annotations.Nullable;

/**
 * The part of a pool that a new task competes for: all of it, or its group's.
 *
 * @param runnable how many tasks run there, or will start before it
 * @param threads how many threads those have
 * @param runNanos how long one of them runs; 0 to go by the whole pool
 * @param forecast the work that has been accepted there; null for the whole pool's
 */
public record Share(
        long runnable,
        double threads,
        double runNanos,
        @Nullable Forecast forecast) {

    Share withThreadsTimes(double factor) {
        return factor == 1 ? this : new Share(runnable, threads * factor, runNanos, forecast);
    }

    /** Knows the shares of a pool whose queue is not first in, first out. */
    public interface Source {

        /** Null if the task competes for the whole pool. */
        @Nullable
        Share shareOf(Task task, double poolRunNanos);
    }
}
