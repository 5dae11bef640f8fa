package dev.weir.internal.engine;

import static dev.weir.internal.engine.Refusals.SHUT_DOWN;

import dev.weir.Outcome;
import dev.weir.RejectionHandler;
import dev.weir.internal.task.DroppedTask;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Offers a task to its route, and decides what becomes of it if there is no place: the rejection policies. */
public final class Admission {

    private static final String FULL = "the pool is full";
    private static final String LATE = "it could not start within the queue-timeout";

    private static final String DISCARDED = ", so it was discarded";

    /** An evicted future ends on another thread. Waiting for that keeps submitters from running far ahead of it. */
    private static final long EVICTION_WAIT = TimeUnit.MILLISECONDS.toNanos(200);

    private final Engine engine;
    private final Door door;
    private final @Nullable RejectionHandler handler;
    private final Consumer<Boolean> onFull;
    private final LongAdder callerRuns = new LongAdder();

    public Admission(Engine engine, @Nullable RejectionHandler handler, Consumer<Boolean> onFull) {
        this.engine = engine;
        this.door = new Door(engine);
        this.handler = handler;
        this.onFull = onFull;
    }

    public void offer(Task task) {
        if (!passesDoor(task)) {
            turnAway(task, LATE);
        } else if (!tryAdmit(task)) {
            turnAway(task, FULL);
        }
    }

    private boolean tryAdmit(Task task) {
        // Asked first, because a task that has run no longer knows.
        boolean followUp = engine.tuning().queueTimeout() != Clock.NEVER && task.isFollowUp();
        boolean admitted = task.route().tryAdmit(task);
        if (admitted && followUp) {
            door.followUpAdmitted();
        }
        return admitted;
    }

    private boolean passesDoor(Task task) {
        Tuning tuning = engine.tuning();
        return tuning.queueTimeout() == Clock.NEVER || door.admits(task, tuning);
    }

    private void turnAway(Task task, String reason) {
        if (engine.runState().isShutdown()) {
            throw reject(task, SHUT_DOWN);
        }
        onFull.accept(reason.equals(LATE));
        if (handler != null) {
            engine.vitals().countUnplaced();
            new Referral(engine, task, reason, callerRuns).putTo(handler);
            return;
        }
        switch (engine.tuning().settings().rejectionPolicy()) {
            case ABORT -> throw reject(task, reason);
            case CALLER_RUNS -> runOnCaller(task, reason);
            case DISCARD -> discard(task, reason);
            case DISCARD_OLDEST -> evictFor(task, reason);
            case BLOCK -> awaitPlace(task, reason);
        }
    }

    private RejectedExecutionException reject(Task task, String reason) {
        engine.vitals().countUnplaced();
        task.withdraw(Outcome.REJECTED);
        return Refusals.refuse(engine, task, reason);
    }

    private void runOnCaller(Task task, String reason) {
        if (!task.route().isDirect()) {
            throw reject(task, reason + ", and caller-runs would run the task out of turn");
        }
        engine.vitals().countUnplaced();
        callerRuns.increment();
        task.runOnCaller();
    }

    private void discard(Task task, String reason) {
        if (!task.isDroppable()) {
            throw reject(task, reason + ", and the task cannot be discarded");
        }
        engine.vitals().countUnplaced();
        DroppedTask dropped = task.drop(Outcome.DISCARDED);
        if (dropped != null) {
            dropped.end(Refusals.dropped(engine, task, reason.equals(FULL) ? FULL + DISCARDED : LATE + DISCARDED));
        }
    }

    /** Another submitter can take the freed place. Then it evicts nothing itself, so one task still costs one victim. */
    private void evictFor(Task task, String reason) {
        while (task.route().isDirect() && reason.equals(FULL)) {
            if (engine.runState().isShutdown()) {
                throw reject(task, SHUT_DOWN);
            }
            // Above a bound that has shrunk, one eviction makes no room.
            long excess = engine.vitals().held() - engine.tuning().bound();
            DroppedTask victim = excess == 0 ? evictOldest() : null;
            try {
                if (tryAdmit(task)) {
                    return;
                }
            } finally {
                if (victim != null) {
                    victim.end(Refusals.dropped(engine, victim.task(), FULL + ", so it was evicted for a newer task"));
                    victim.awaitFuture(Clock.now() + EVICTION_WAIT);
                }
            }
            if (victim == null
                    && excess >= 0
                    && engine.vitals().held() - engine.tuning().bound() >= excess) {
                break;
            }
        }
        discard(task, reason);
    }

    private @Nullable DroppedTask evictOldest() {
        Crew crew = engine.crew();
        while (engine.vitals().runnable() > crew.size()) {
            // The first items belong to workers that are still starting or waking.
            int[] spokenFor = {crew.size() - crew.busy()};
            Object item = engine.queue()
                    .removeFirst(each -> spokenFor[0]-- <= 0 && (!(each instanceof Task task) || task.isDroppable()));
            if (item == null) {
                break;
            }
            DroppedTask victim = engine.asTask(item).drop(Outcome.EVICTED);
            if (victim != null) {
                return victim;
            }
        }
        return null;
    }

    private void awaitPlace(Task task, String reason) {
        if (engine.crew().includesCurrentThread()) {
            throw reject(task, reason + ", and its own worker must not wait for it");
        }
        long timeout = engine.tuning().settings().blockTimeout().toNanos();
        boolean[] admitted = {false};
        try {
            engine.doorway()
                    .await(
                            () -> {
                                admitted[0] = passesDoor(task) && tryAdmit(task);
                                return admitted[0] || engine.runState().isShutdown();
                            },
                            timeout);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw reject(task, reason + ", and the wait for a place was interrupted");
        }
        if (!admitted[0]) {
            throw reject(
                    task,
                    engine.runState().isShutdown()
                            ? SHUT_DOWN
                            : reason + ", and stayed so for the block-timeout of " + Clock.format(timeout));
        }
    }

    public long callerRuns() {
        return callerRuns.sum();
    }
}
