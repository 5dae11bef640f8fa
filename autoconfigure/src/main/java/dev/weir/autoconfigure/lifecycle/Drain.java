package dev.weir.autoconfigure.lifecycle;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.weir.ManagedExecutor;
import dev.weir.ManagedScheduledExecutor;
import dev.weir.Outcome;
import dev.weir.PoolSetting;
import dev.weir.PoolSnapshot;
import dev.weir.autoconfigure.properties.SettingText;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import dev.weir.autoconfigure.registry.Quiescence;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * One shutdown of all the pools together: any number of {@link #awaitQuiet}, then {@link #finish}, under one deadline
 * that is set at construction. A pool stays open until the finish, unless it is found busy after the deadline. Only the
 * thread that closes the context uses this.
 */
final class Drain {

    private static final Logger log = LoggerFactory.getLogger(Drain.class);

    private static final long POLL_NANOS = Duration.ofMillis(5).toNanos();

    /** Lets interrupted tasks unwind while the beans that they use still exist. All pools share it. */
    private static final Duration UNWIND = Duration.ofSeconds(1);

    private final ExecutorRegistry registry;
    private final Duration timeout;
    private final long deadline;
    private final Map<String, Member> members = new LinkedHashMap<>();

    private long unwindNanos = UNWIND.toNanos();
    private boolean announced;

    Drain(ExecutorRegistry registry, Duration timeout) {
        this.registry = registry;
        this.timeout = timeout;
        this.deadline = System.nanoTime() + timeout.toNanos();
    }

    /**
     * Returns when no open pool has a task. Those that still have one at the deadline are stopped. A timer that was
     * scheduled since the drain began is kept only while there is other work, which may be waiting for it.
     */
    void awaitQuiet() {
        addNewPools();
        while (!quietTogether()) {
            if (open().stream().allMatch(member -> member.pool.isDrained())) {
                abandonLateTasks();
                if (quietTogether()) {
                    return;
                }
            }
            if (!announced) {
                announced = true;
                log.info("Waiting up to {} for the pools to finish their tasks", SettingText.format(timeout));
            }
            if (!pause()) {
                abandonLateTasks();
                stop(open().stream().filter(Member::isBusy).toList());
                return;
            }
        }
    }

    /** Ends every pool. */
    void finish() {
        awaitQuiet();
        List<Member> rest = open();
        rest.forEach(member -> member.pool.shutdown());
        // A task may have been submitted between the last check and the shutdown.
        abandonLateTasks();
        awaitTermination(rest, deadline);
        stop(rest);
    }

    /** A lazy pool may be created while the context closes. */
    private void addNewPools() {
        for (ManagedExecutor pool : registry.all()) {
            if (!members.containsKey(pool.name())) {
                members.put(pool.name(), new Member(pool));
                if (pool instanceof ManagedScheduledExecutor scheduled) {
                    scheduled.windDown(Duration.ofNanos(Math.max(0, deadline - System.nanoTime())));
                }
                if (pool.settings().paused()) {
                    registry.change(pool.name(), Map.of(PoolSetting.PAUSED, false), "the shutdown");
                }
            }
        }
    }

    private void abandonLateTasks() {
        for (Member member : open()) {
            if (member.pool instanceof ManagedScheduledExecutor scheduled) {
                scheduled.abandonLateTasks();
            }
        }
    }

    /** False if there is no time left to wait. */
    private boolean pause() {
        try {
            NANOSECONDS.sleep(Math.min(POLL_NANOS, deadline - System.nanoTime()));
            return deadline - System.nanoTime() > 0;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private boolean quietTogether() {
        return Quiescence.together(open().stream().map(member -> member.pool).toList(), ManagedExecutor::isQuiet);
    }

    private List<Member> open() {
        return members.values().stream().filter(member -> !member.stopped).toList();
    }

    private void stop(List<Member> stopping) {
        List<PoolSnapshot> atStop =
                stopping.stream().map(member -> member.pool.snapshot()).toList();
        List<Boolean> cutShort = stopping.stream().map(Member::isBusy).toList();
        stopping.forEach(Member::stop);
        long unwound = System.nanoTime() + unwindNanos;
        awaitTermination(stopping, unwound);
        unwindNanos = unwound - System.nanoTime();
        for (int i = 0; i < stopping.size(); i++) {
            report(stopping.get(i), atStop.get(i), cutShort.get(i));
        }
    }

    private static void awaitTermination(List<Member> members, long deadline) {
        try {
            for (Member member : members) {
                if (!member.pool.awaitTermination(deadline - System.nanoTime(), NANOSECONDS)) {
                    return;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void report(Member member, PoolSnapshot atStop, boolean cutShort) {
        PoolSnapshot after = member.pool.snapshot();
        long abandoned = after.tasks().count(Outcome.ABANDONED) - atStop.tasks().count(Outcome.ABANDONED);
        int interrupted = atStop.threads().active();
        boolean lostWork = abandoned + interrupted > 0;
        if (cutShort || lostWork) {
            log.atLevel(lostWork ? Level.WARN : Level.INFO)
                    .log(
                            "Pool '{}' stopped{}: {} finished while draining, {} interrupted, {} abandoned, {} still running",
                            after.name(),
                            cutShort ? " at the weir.shutdown-timeout of " + SettingText.format(timeout) : "",
                            finished(atStop.tasks()) - finished(member.before),
                            interrupted,
                            abandoned,
                            after.threads().active());
        }
    }

    private static long finished(PoolSnapshot.Tasks tasks) {
        return tasks.succeeded() + tasks.failed();
    }

    /** A pool, and its counts when the drain began. */
    private static final class Member {

        final ManagedExecutor pool;
        final PoolSnapshot.Tasks before;
        boolean stopped;

        Member(ManagedExecutor pool) {
            this.pool = pool;
            this.before = pool.snapshot().tasks();
        }

        boolean isBusy() {
            return !pool.isQuiet();
        }

        void stop() {
            stopped = true;
            pool.shutdownNow();
        }
    }
}
