package dev.weir.internal.engine;

import dev.weir.PoolType;
import dev.weir.internal.stats.RunTotals;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/**
 * Under {@code queue-timeout}, refuses new work that could not start in time, and still lets in the follow-ups of work
 * already accepted. Otherwise an overloaded pool spends itself on the first halves of jobs whose second halves expire.
 *
 * <p>This class reads the pool. {@link Workload} learns what a job costs, and {@link Forecast} decides.
 * A task that finds a free thread is never refused, so a wrong estimate leaves no thread idle.
 */
final class Door {

    /**
     * The places beyond the bound that follow-ups may take, for each thread. Keeping room inside the bound is not enough
     * when the queue is short, since a task frees one place and may bring several stages.
     */
    private static final long OVERDRAFT = 4;

    private static final long BETWEEN_READINGS = TimeUnit.MILLISECONDS.toNanos(20);

    private final Engine engine;
    private final Forecast forecast = new Forecast();
    private final LongAdder followUps = new LongAdder();
    private final AtomicLong nextReading = new AtomicLong();
    private volatile Workload workload = Workload.UNKNOWN;

    Door(Engine engine) {
        this.engine = engine;
    }

    /** How many tasks the pool may hold once this one is in. */
    static long boundFor(Task task, Tuning tuning) {
        boolean overdraws = tuning.queueTimeout() != Clock.NEVER && task.isFollowUp();
        return tuning.bound() + (overdraws ? OVERDRAFT * tuning.max() : 0);
    }

    /** Asked only while a {@code queue-timeout} is set, and before the task has a place. */
    boolean admits(Task task, Tuning tuning) {
        if (task.isFollowUp()) {
            return true;
        }
        long surelyInTime = engine.sampler().surelyEndWithin(tuning.queueTimeout() / 2);
        if (surelyInTime > 0 && !engine.places().exceed(surelyInTime)) {
            return true; // In a flood of tiny tasks, the forecast would cost more than they do.
        }
        int threads = threads(tuning);
        long ahead = engine.vitals().runnable() - threads;
        if (ahead < 0 || isForLater(task, tuning) || engine.places().exceed(tuning.bound() - 1)) {
            return true; // A full pool refuses the task next, and says that it is full.
        }
        long now = Clock.now();
        long room = tuning.settings().queueCapacity() + OVERDRAFT * tuning.max();
        var line = new Forecast.Line(ahead, room, threads, tuning.queueTimeout());
        return forecast.tryBook(
                        line, workload(now, threads), Thread.currentThread().getId(), now)
                || tryGrow(threads, tuning);
    }

    void followUpAdmitted() {
        followUps.increment();
    }

    /** The workers that the pool has, or starts without waiting for a full queue. */
    private int threads(Tuning tuning) {
        int eager = tuning.threadsFirst()
                ? tuning.max()
                : Math.max(1, tuning.settings().coreSize());
        return Math.min(tuning.max(), Math.max(eager, engine.crew().size()));
    }

    /** The queue of this moment says nothing about the one that a delayed task will meet. */
    private static boolean isForLater(Task task, Tuning tuning) {
        return tuning.settings().type() == PoolType.SCHEDULED && !task.route().isDirect();
    }

    /** A queue that is too slow to join is as good as full, which is when {@code queue-first} adds a thread. */
    private boolean tryGrow(int threads, Tuning tuning) {
        if (threads == tuning.max()) {
            return false;
        }
        engine.crew().fill(threads + 1);
        return true;
    }

    /** Only a backed-up pool is read. The totals cover the calm before it too. */
    private Workload workload(long now, int threads) {
        Workload known = workload;
        long due = nextReading.get();
        // Races with other submitters, who go on with the last reading.
        if (now < due || !nextReading.compareAndSet(due, now + BETWEEN_READINGS)) {
            return known;
        }
        RunTotals runs = engine.host().statistics().runTotals();
        var totals =
                new Workload.Totals(runs.count(), runs.nanos(), engine.places().claimed(), followUps.sum());
        Workload updated = known.after(totals, threads);
        workload = updated;
        return updated;
    }
}
