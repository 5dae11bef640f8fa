package dev.weir.internal.overload;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Tells whether one more job fits into the queue and its timeout, counting the follow-ups that waiting tasks have yet to bring.
 *
 * <p>What the pool holds brackets the work ahead: at least the tasks that wait, and at most those and a job's follow-ups
 * for every task that waits or runs. Within that bracket a running estimate decides, to which each accepted job adds its cost and
 * which falls as time passes. The bracket keeps the estimate's errors from adding up.
 */
public final class Forecast {

    /** The share of the limit that may be reserved. The rest allows for tasks that run longer than the mean. */
    private static final double BUDGET = 0.7;

    /** A caller that has just got a task in may reserve further, so that a request is not cut between its tasks. */
    private static final double BUDGET_FOR_THE_REST = 0.9;

    private static final long SAME_REQUEST = TimeUnit.MILLISECONDS.toNanos(2);

    /** Overcharging lets a burst use the whole budget, while a lasting overload settles on a short queue. */
    private static final double SURCHARGE = 1.05;

    /** Below this share nothing is written down, which spares a high rate of tiny tasks a contended write. */
    private static final double NEGLIGIBLE = 0.1;

    private final AtomicReference<Estimate> estimate = new AtomicReference<>(new Estimate(0, -1, 0));

    /** Reserves time for the job of this calling thread, unless it would wait too long. */
    boolean tryReserve(Queue queue, Workload workload, long caller, long now) {
        double task = queue.runNanos / queue.threads;
        double job = task * workload.tasksPerJob();
        double least = queue.ahead * task;
        double most = least + (queue.ahead + queue.threads) * (job - task);
        // Follow-ups need slots as well as time. Other work is left to the pool's exact bound.
        double limit = workload.hasFollowUps() ? Math.min((double) queue.timeout, queue.room * task) : queue.timeout;
        if (most <= NEGLIGIBLE * limit) {
            return true;
        }
        while (true) {
            Estimate last = requireNonNull(estimate.get());
            double ahead = Math.max(least, Math.min(most, last.doneAt - now));
            double lastStart = ahead + job - task; // The job's own follow-ups have to start in time too.
            boolean fits = lastStart < BUDGET * limit;
            boolean sameRequest = caller == last.caller && now - last.calledAt < SAME_REQUEST;
            if (!fits && !(sameRequest && lastStart < BUDGET_FOR_THE_REST * limit)) {
                return false;
            }
            if (estimate.compareAndSet(
                    last, new Estimate(now + ahead + SURCHARGE * job, caller, fits ? now : last.calledAt))) {
                return true;
            }
        }
    }

    /**
     * The queue as a new task finds it when no thread is free.
     *
     * @param ahead how many tasks wait for a thread
     * @param room how many may wait, if they are follow-ups
     * @param runNanos how long one of them runs
     * @param timeout how long the task may wait, in nanoseconds
     */
    record Queue(double ahead, long room, double threads, double runNanos, long timeout) {}

    /** When the accepted work should be done, and who last reserved within the ordinary budget. */
    private record Estimate(double doneAt, long caller, long calledAt) {}
}
