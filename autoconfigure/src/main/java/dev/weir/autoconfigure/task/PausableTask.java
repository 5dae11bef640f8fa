package dev.weir.autoconfigure.task;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.weir.ManagedScheduledExecutor;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A scheduled task that waits out a pause without holding a thread, which the pool would take for a stall. A run that
 * finds the {@link PauseGate} shut cancels the task in the pool, and schedules it again when the pause ends.
 *
 * <p>Each time in the pool is a <em>submission</em>, whose future completes when the pool has accepted it. Only a run of
 * the current submission replaces it, and does so before cancelling it. So a reader that sees an ended submission which
 * is still current has seen the end of the whole task.
 */
final class PausableTask implements ScheduledFuture<@Nullable Object> {

    private static final Logger log = LoggerFactory.getLogger(PausableTask.class);

    enum Kind {
        ONE_SHOT,
        PERIODIC
    }

    /** The call that gives the task to the pool. */
    interface Scheduling {
        ScheduledFuture<?> schedule(ManagedScheduledExecutor pool, Runnable run, long delayNanos);
    }

    private final Runnable task;
    private final Kind kind;
    private final ManagedScheduledExecutor pool;
    private final Scheduling scheduling;
    private final PauseGate gate;

    private volatile CompletableFuture<ScheduledFuture<?>> current = new CompletableFuture<>();

    /** Guarded by this, together with writes to {@link #current}, so that a pause cannot revive a cancelled task. */
    private boolean cancelled;

    PausableTask(Runnable task, Kind kind, ManagedScheduledExecutor pool, Scheduling scheduling, PauseGate gate) {
        this.task = task;
        this.kind = kind;
        this.pool = pool;
        this.scheduling = scheduling;
        this.gate = gate;
    }

    PausableTask start(long delayNanos) {
        submit(current, delayNanos);
        return this;
    }

    private void submit(CompletableFuture<ScheduledFuture<?>> submission, long delayNanos) {
        ScheduledFuture<?> accepted = scheduling.schedule(pool, () -> run(submission), delayNanos);
        if (!submission.complete(accepted)) {
            accepted.cancel(false);
        }
    }

    private void run(CompletableFuture<ScheduledFuture<?>> submission) {
        // A run can start before its submitter has the future with which to cancel it.
        if (!isCurrent(submission) || submission.isCancelled()) {
            throw new CancellationException();
        }
        CompletableFuture<PauseGate.End> pause = gate.tryEnter();
        if (pause != null) {
            postpone(submission, pause);
            throw new CancellationException(); // The pool counts this run as cancelled, and logs nothing.
        }
        try {
            task.run();
        } finally {
            gate.leave();
        }
    }

    private void postpone(CompletableFuture<ScheduledFuture<?>> submission, CompletableFuture<PauseGate.End> pause) {
        var next = new CompletableFuture<ScheduledFuture<?>>();
        synchronized (this) {
            if (cancelled) {
                return;
            }
            current = next;
        }
        var unused = submission.thenAccept(accepted -> accepted.cancel(false));
        // A stage of the pool's own future has this run's context, so the task keeps what it was scheduled with.
        unused = pool.all(pause).thenRun(() -> resume(next, pause.join()));
    }

    private void resume(CompletableFuture<ScheduledFuture<?>> next, PauseGate.End end) {
        if (end == PauseGate.End.CLOSE && kind == Kind.PERIODIC) {
            next.cancel(false);
        }
        try {
            if (!next.isDone()) {
                submit(next, 0);
            }
        } catch (RuntimeException refusal) {
            log.error("Pool '{}' could not schedule {} again after a pause", pool.name(), task, refusal);
            next.completeExceptionally(refusal);
        }
    }

    @Override
    public boolean cancel(boolean interrupt) {
        CompletableFuture<ScheduledFuture<?>> last;
        synchronized (this) {
            cancelled = true;
            last = current;
        }
        if (!last.isDone() && last.cancel(false)) {
            return true;
        }
        return !last.isCompletedExceptionally() && last.join().cancel(interrupt);
    }

    @Override
    public boolean isCancelled() {
        var submission = current;
        ScheduledFuture<?> accepted = accepted(submission);
        return (accepted == null ? submission.isCancelled() : accepted.isCancelled()) && isCurrent(submission);
    }

    @Override
    public boolean isDone() {
        var submission = current;
        ScheduledFuture<?> accepted = accepted(submission);
        return (accepted == null ? submission.isCompletedExceptionally() : accepted.isDone()) && isCurrent(submission);
    }

    @Override
    public @Nullable Object get() throws InterruptedException, ExecutionException {
        while (true) {
            var submission = current;
            try {
                return submission.get().get();
            } catch (CancellationException | ExecutionException e) {
                if (isCurrent(submission)) {
                    throw e;
                }
            }
        }
    }

    @Override
    public @Nullable Object get(long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        long deadline = System.nanoTime() + Math.max(0, unit.toNanos(timeout));
        while (true) {
            var submission = current;
            try {
                return submission
                        .get(deadline - System.nanoTime(), NANOSECONDS)
                        .get(deadline - System.nanoTime(), NANOSECONDS);
            } catch (CancellationException | ExecutionException e) {
                if (isCurrent(submission)) {
                    throw e;
                }
            }
        }
    }

    /** A postponed task is due. */
    @Override
    public long getDelay(TimeUnit unit) {
        ScheduledFuture<?> accepted = accepted(current);
        return accepted == null ? 0 : accepted.getDelay(unit);
    }

    @Override
    public int compareTo(Delayed other) {
        return equals(other) ? 0 : Long.compare(getDelay(NANOSECONDS), other.getDelay(NANOSECONDS));
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean isCurrent(CompletableFuture<ScheduledFuture<?>> submission) {
        return submission == current;
    }

    private static @Nullable ScheduledFuture<?> accepted(CompletableFuture<ScheduledFuture<?>> submission) {
        return submission.isDone() && !submission.isCompletedExceptionally() ? submission.join() : null;
    }
}
