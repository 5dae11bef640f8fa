package dev.weir.internal.overload;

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
 * Under {@code queue-timeout}, refuses new work that could not start in time, and still lets in the follow-ups of work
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
        boolean timed = limits.queueTimeout() != Clock.NEVER;
        boolean followUp = timed && task.isFollowUp(); // Asked first, because a task that has run no longer knows.
        if (timed && !followUp && !couldStartInTime(task, limits)) {
            return Refusal.TOO_LATE;
        }
        if (!task.dispatcher().tryAdmit(task)) {
            return Refusal.FULL;
        }
        if (followUp) {
            followUps.increment();
        }
        return null;
    }

    private boolean couldStartInTime(Task task, Limits limits) {
        long surelyInTime = view.surelyEndWithin(limits.queueTimeout() / 2);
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
        return share.runnable() < share.threads() || tryReserve(share, threads, limits) || tryGrow(threads, limits);
    }

    private boolean tryReserve(Share share, int threads, Limits limits) {
        long now = Clock.now();
        Workload known = workload(now, threads, limits);
        var queue = new Forecast.Queue(
                share.runnable() - share.threads(),
                limits.waitingRoom() + limits.followUpSlots(),
                share.threads(),
                share.runNanos() > 0 ? share.runNanos() : known.nanosPerTask(),
                limits.queueTimeout());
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

    /** Only a pool with a backlog is read. The totals cover the time before it too. */
    private Workload workload(long now, int threads, Limits limits) {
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
                statistics.runTotalsUpTo(limits.queueTimeout()),
                view.admitted(),
                followUps.sum());
        Workload updated = known.after(totals, threads);
        workload = newBacklog ? updated.withoutOutliers() : updated;
        return workload;
    }
}
