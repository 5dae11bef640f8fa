package dev.weir.autoconfigure.lifecycle;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.weir.ManagedExecutor;
import dev.weir.ManagedScheduledExecutor;
import dev.weir.Outcome;
import dev.weir.PoolSnapshot;
import dev.weir.autoconfigure.properties.SettingText;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** One shutdown of all the pools together. They stay open until all are quiet, so work can still pass between them. */
final class Drain {

    private static final Logger log = LoggerFactory.getLogger(Drain.class);

    private static final long POLL_NANOS = Duration.ofMillis(5).toNanos();

    /** Lets interrupted tasks unwind while the beans that they use still exist. */
    private static final Duration UNWIND = Duration.ofSeconds(1);

    private final List<ManagedExecutor> pools;
    private final Duration timeout;

    Drain(List<ManagedExecutor> pools, Duration timeout) {
        this.pools = pools;
        this.timeout = timeout;
    }

    void run() {
        long deadline = System.nanoTime() + timeout.toNanos();
        List<PoolSnapshot> before = snapshots();
        for (ManagedExecutor pool : pools) {
            if (pool instanceof ManagedScheduledExecutor scheduled) {
                scheduled.windDown(timeout);
            }
        }
        awaitQuiet(deadline);
        pools.forEach(ManagedExecutor::shutdown);
        // A task may have slipped in between the last look and the shutdown.
        awaitTermination(deadline);

        List<PoolSnapshot> atDeadline = snapshots();
        boolean cutShort = !allQuiet();
        pools.forEach(ManagedExecutor::shutdownNow);
        awaitTermination(System.nanoTime() + UNWIND.toNanos());
        for (int i = 0; i < pools.size(); i++) {
            report(before.get(i), atDeadline.get(i), pools.get(i).snapshot(), cutShort);
        }
    }

    private void awaitQuiet(long deadline) {
        if (!allQuiet()) {
            log.info("Waiting up to {} for the pools to finish their tasks", SettingText.format(timeout));
        }
        try {
            while (!quietTogether() && deadline - System.nanoTime() > 0) {
                NANOSECONDS.sleep(POLL_NANOS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /**
     * The pools are looked at one by one, so a chain could hop from one not yet seen to one already seen. A hop is a
     * submission, so equal counts on both sides of the look rule that out.
     */
    private boolean quietTogether() {
        if (!allQuiet()) {
            return false;
        }
        long submitted = submitted();
        return allQuiet() && submitted() == submitted;
    }

    private boolean allQuiet() {
        return pools.stream().allMatch(ManagedExecutor::isQuiet);
    }

    private long submitted() {
        return snapshots().stream().mapToLong(pool -> pool.tasks().submitted()).sum();
    }

    private List<PoolSnapshot> snapshots() {
        return pools.stream().map(ManagedExecutor::snapshot).toList();
    }

    private void awaitTermination(long deadline) {
        try {
            for (ManagedExecutor pool : pools) {
                if (!pool.awaitTermination(deadline - System.nanoTime(), NANOSECONDS)) {
                    return;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void report(PoolSnapshot before, PoolSnapshot atDeadline, PoolSnapshot after, boolean cutShort) {
        long abandoned = after.tasks().count(Outcome.ABANDONED) - before.tasks().count(Outcome.ABANDONED);
        int interrupted = atDeadline.threads().active();
        boolean lostWork = abandoned + interrupted > 0;
        if (cutShort || lostWork) {
            log.atLevel(lostWork ? Level.WARN : Level.INFO)
                    .log(
                            "Pool '{}' stopped{}: {} finished while draining, {} interrupted, {} abandoned, {} still running",
                            after.name(),
                            cutShort ? " at the weir.shutdown-timeout of " + SettingText.format(timeout) : "",
                            finished(atDeadline) - finished(before),
                            interrupted,
                            abandoned,
                            after.threads().active());
        }
    }

    private static long finished(PoolSnapshot pool) {
        return pool.tasks().succeeded() + pool.tasks().failed();
    }
}
