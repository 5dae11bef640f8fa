package dev.weir.internal.overload;

import dev.weir.Outcome;
import dev.weir.PoolType;
import dev.weir.internal.kernel.AdmissionPolicy;
import dev.weir.internal.kernel.Limits;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.stats.Counter;
import dev.weir.internal.stats.Statistics;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.util.Memory;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Under {@code queue-timeout} or a deadline, refuses new work that would be too late, and still lets in the follow-ups of work
 * already accepted. Otherwise an overloaded pool spends itself on the first halves of jobs whose second halves expire.
 *
 * <p>This class reads the pool. {@link Workload} learns what a job costs, and {@link Forecast} decides.
 * A task that finds a free thread is never refused, so a wrong estimate leaves no thread idle.
 */
public final class AdmissionController implements AdmissionPolicy {

    private static final long BETWEEN_READINGS = TimeUnit.MILLISECONDS.toNanos(20);

    static {
        Memory.preload(AdmissionPolicy.class, Workload.class, Forecast.class, Share.class);
    }

    private final PoolView view;
    private final IntConsumer growTo;
    private final Share.Source shares;
    private final Forecast forecast = new Forecast();
    private final Counter followUps = new Counter();
    private final AtomicLong nextReading = new AtomicLong();
    private volatile Workload workload = Workload.UNKNOWN;

    /** The limit of the short runs at the last reading; 0 before the first. */
    private volatile long shortUpTo;

    /** Whether the pool has been mostly idle since the last reading. */
    private volatile boolean recovered;

    public AdmissionController(PoolView view, IntConsumer growTo, Share.Source shares) {
        this.view = view;
        this.growTo = growTo;
        this.shares = shares;
    }

    @Override
    public @Nullable Refusal tryAdmit(Task task) {
        Limits limits = view.limits();
        boolean timed = limits.controlsAdmission();
        boolean followUp = timed && task.isFollowUp(); // Asked first, because a task that has run no longer knows.
        if (timed && !followUp && !couldBeInTime(task, limits)) {
            return longestWait(timeLeft(task, task.since()), workload.nanosPerTask(), workload) < limits.queueTimeout()
                    ? Refusal.MISSES_DEADLINE
                    : Refusal.TOO_LATE;
        }
        if (!task.dispatcher().tryAdmit(task)) {
            return Refusal.FULL;
        }
        if (followUp) {
            followUps.increment();
        }
        return null;
    }

    private static long timeLeft(Task task, long now) {
        return task.deadline() == Clock.NEVER ? Clock.NEVER : task.deadline() - now;
    }

    /**
     * How much work may be ahead of a job that has this long to finish, even if its own run is a long one. Its follow-ups also wait for jobs that arrive after it,
     * which can double its time in the queue.
     */
    private static long longestWait(long timeLeft, double runNanos, Workload known) {
        return timeLeft == Clock.NEVER
                ? Clock.NEVER
                : (long) (timeLeft - runNanos * known.longRunFactor()) / (known.hasFollowUps() ? 2 : 1);
    }

    private boolean couldBeInTime(Task task, Limits limits) {
        long limit = Math.min(limits.queueTimeout(), timeLeft(task, task.since()));
        if (limit == Clock.NEVER) {
            return true;
        }
        long surelyInTime = view.surelyEndWithin(limit / 2);
        if (surelyInTime > 0 && !view.holdsMoreThan(surelyInTime)) {
            return true; // At a high rate of tiny tasks, the forecast would cost more than they do.
        }
        int threads = view.availableWorkers();
        long runnable = view.runnable();
        if (runnable <= threads / 2 && !recovered) {
            recovered = true;
        }
        if (isForLater(task, limits) || view.holdsMoreThan(limits.bound() - 1)) {
            return true; // A full pool refuses the task next, and says that it is full.
        }
        Share share = shares.shareOf(task, workload.nanosPerTask());
        if (share == null) {
            share = new Share(runnable, threads, 0, null);
        }
        share = share.withThreadsTimes(view.expectedWorkers(workload.nanosPerTask()) / threads);
        return share.runnable() < share.threads()
                || tryReserve(task, share, threads, limits)
                || tryGrow(threads, limits);
    }

    private boolean tryReserve(Task task, Share share, int threads, Limits limits) {
        long now = Clock.now();
        long left = timeLeft(task, now);
        Workload known = workload(now, threads, Math.min(limits.queueTimeout(), left));
        double runNanos = share.runNanos() > 0 ? share.runNanos() : known.nanosPerTask();
        var queue = new Forecast.Queue(
                share.runnable() - share.threads(),
                limits.waitingRoom() + limits.followUpSlots(),
                share.threads(),
                runNanos,
                Math.min(limits.queueTimeout(), longestWait(left, runNanos, known)));
        return Objects.requireNonNullElse(share.forecast(), forecast)
                .tryReserve(queue, known, Thread.currentThread().getId(), now);
    }

    /** The queue of this moment says nothing about the one that a delayed task will meet. */
    private static boolean isForLater(Task task, Limits limits) {
        return limits.settings().type() == PoolType.SCHEDULED
                && !task.dispatcher().isDirect();
    }

    /** A queue that is too slow to join is as good as full, which is when {@code queue-first} adds a thread. */
    private boolean tryGrow(int threads, Limits limits) {
        if (threads == limits.threads()) {
            return false;
        }
        growTo.accept(threads + 1);
        return true;
    }

    /** Only a pool with a backlog is read. The totals cover the time before it too. A run is short if it fits the limit. */
    private Workload workload(long now, int threads, long limit) {
        Workload known = workload;
        long due = nextReading.get();
        boolean newBacklog = recovered;
        // Races with other submitters, who go on with the last reading.
        if ((now < due && !(newBacklog && known.hasOutliers()))
                || !nextReading.compareAndSet(due, now + BETWEEN_READINGS)) {
            return known;
        }
        recovered = false;
        Statistics statistics = view.pool().statistics();
        var totals = new Workload.Totals(
                statistics.runTotals(),
                statistics.runTotalsUpTo(shortUpTo == 0 ? limit : shortUpTo),
                // One that expired brought no follow-ups, and would make jobs look small under overload.
                view.admitted() - statistics.count(Outcome.EXPIRED),
                followUps.sum());
        Workload updated = (newBacklog ? known.afterLull(Math.max(0, now - due)) : known).after(totals, threads);
        if (limit != shortUpTo) { // Only totals up to the same limit can be subtracted.
            shortUpTo = limit;
            updated = updated.withShortRuns(statistics.runTotalsUpTo(limit));
        }
        workload = newBacklog ? updated.withoutOutliers() : updated;
        return workload;
    }
}
