package dev.weir.internal.schedule;

import dev.weir.Outcome;
import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.kernel.DeferringDispatcher;
import dev.weir.internal.kernel.Rejections;
import dev.weir.internal.naming.TaskClass;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.FutureKind;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.util.Memory;
import dev.weir.internal.worker.LateWork;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A periodic task: a series of runs, each a task of its own, and the future of the whole series. A run that has finished
 * passes its slot to the next. So runs never overlap, and a full queue cannot lose one.
 *
 * <p>Stopping races with that hand-over. One side clears {@code plan} and reads {@code current}; the other sets
 * {@code current} and reads {@code plan}.
 */
final class PeriodicTask extends DeferringDispatcher implements ScheduledFuture<@Nullable Void>, Due {

    private static final long LEAST_LATENESS = TimeUnit.SECONDS.toNanos(2);
    private static final BiFunction<Run, Plan, Run> SUCCESSOR = Run::successor;

    private final Scheduler scheduler;
    private final Label label;
    private final @Nullable LateWork lateWork;
    private final CompletableFuture<@Nullable Void> series = new CompletableFuture<>();

    private volatile boolean cancelledByCaller;

    /** Null once stopped, because the heap may keep a withdrawn run, and so this, for a while. */
    private volatile @Nullable Plan plan;

    @SuppressWarnings("NullAway.Init") // By prepare.
    private volatile Run current;

    PeriodicTask(Scheduler scheduler, Label label, @Nullable LateWork lateWork) {
        super(scheduler);
        this.scheduler = scheduler;
        this.label = label;
        this.lateWork = lateWork;
    }

    /** Makes the first run. */
    Task prepare(Runnable action, Trigger trigger, long due) {
        var first = new Plan(action, pool().propagation().captureForPeriodic(), trigger, TaskClass.futureIn(action));
        plan = first;
        current = new Run(first, due);
        Future<?> inner = first.inner;
        if (inner != null) {
            endWithSeries(inner);
        }
        return current;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void endWithSeries(Future<?> inner) {
        series.whenComplete((nothing, failure) -> {
            if (!cancelledByCaller) {
                pool().callbacks().execute(label.name(), () -> inner.cancel(false));
            }
        });
    }

    @Override
    public boolean tryAdmit(Task first) {
        return scheduler.tryAdmit(first);
    }

    @Override
    public void withdrawn(Task run, boolean wasDeferred) {
        plan = null;
        scheduler.withdrawn(run, wasDeferred);
    }

    @Override
    public void finished(Task run) {
        Plan active = plan;
        if (active == null || !scheduler.keepsPeriodic(lateWork)) {
            super.finished(run);
            stop();
            return;
        }
        var last = (Run) run;
        try {
            last.nextDue = last.skipped ? active.trigger.nextAfterPause(run.since()) : active.trigger.next(run.since());
        } catch (Throwable failure) {
            super.finished(run);
            pool().log().taskFailed(label.name(), null, failure);
            failSeries(failure);
            return;
        }
        if (last.nextDue == Trigger.END) {
            super.finished(run);
            series.complete(null);
            stop();
            return;
        }
        Run next = Memory.retry(SUCCESSOR, last, active);
        passSlotTo(next, next.due);
        current = next;
        scheduler.defer(next);
        if (plan == null || !scheduler.keepsPeriodic(lateWork)) {
            stop();
        }
    }

    void stop() {
        end(false);
    }

    @Override
    public boolean cancel(boolean interrupt) {
        cancelledByCaller = true;
        return end(interrupt);
    }

    private boolean end(boolean interrupt) {
        boolean wasPending = !series.isDone();
        plan = null;
        if (!current.withdraw(Outcome.CANCELLED) && interrupt) {
            current.tryCancel(true);
        }
        series.cancel(false);
        scheduler.ended(this);
        return wasPending && series.isCancelled();
    }

    private void failSeries(Throwable failure) {
        series.completeExceptionally(new CompletionException(failure));
        stop();
    }

    /** A wrapper whose own future has ended, as Guava's does on a failure, has told its caller that the series is over. */
    private void runFailed(Throwable failure) {
        Plan active = plan;
        if (active != null
                && (view.limits().settings().stopPeriodicOnFailure()
                        || (active.inner != null && active.inner.isDone()))) {
            failSeries(failure);
        }
    }

    @Override
    public long due() {
        return current.due;
    }

    @Override
    public boolean isCancelled() {
        return series.isCancelled();
    }

    @Override
    public boolean isDone() {
        return series.isDone();
    }

    @Override
    public @Nullable Void get() throws InterruptedException, ExecutionException {
        return series.get();
    }

    @Override
    public @Nullable Void get(long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        return series.get(timeout, unit);
    }

    private record Plan(
            Runnable action,
            CapturedContext context,
            Trigger trigger,
            @Nullable Future<?> inner) {}

    private final class Run extends Task implements Due {

        private final long due;
        private final long lateAt;

        /** Whether it came due while the pool was paused. It then counts as cancelled. */
        private boolean skipped;

        /** Whether its deadline passed while it waited. Only now can it expire, since its slot is that of the series. */
        private boolean expired;

        /** When the next run is due, once this one has finished. */
        private long nextDue;

        Run(Plan plan, long due) {
            super(PeriodicTask.this, PeriodicTask.this.label, plan.context, plan.action);
            this.due = due;
            // It may be as late as it is early now. A run that is behind already does not get that time.
            long now = Clock.now();
            lateAt = Clock.after(Math.max(due, now), Math.max(LEAST_LATENESS, due - now));
        }

        Run successor(Plan active) {
            var next = new Run(active, nextDue);
            next.assignDeadline(false, view.limits().deadline());
            return next;
        }

        /** A failure has to stop the series before the next run is deferred, since that may be due at once. */
        @Override
        protected @Nullable Object compute(Object payload) {
            skipped = view.wasPausedAt(due);
            if (skipped) {
                throw new CancellationException();
            }
            expired = startedLate();
            if (expired) {
                throw Rejections.dropped(view, Rejections.DEADLINE_PASSED).apply(this);
            }
            try {
                ((Runnable) payload).run();
                return null;
            } catch (Throwable failure) {
                runFailed(failure);
                throw failure;
            }
        }

        @Override
        protected long deadlineFrom(long inherited, long limit, long now) {
            return Clock.after(due, limit);
        }

        @Override
        protected Outcome judge(Throwable thrown) {
            if (!expired) {
                return super.judge(thrown);
            }
            pool().log().taskDropped(label.name(), Outcome.EXPIRED, null, thrown);
            return Outcome.EXPIRED;
        }

        @Override
        protected void fail(Throwable thrown) {
            if (!skipped && !expired) {
                runFailed(thrown);
            }
        }

        /** A run that was withdrawn ends the series. One that timed out is a failure like any other. */
        @Override
        protected void abort(Throwable reason) {
            if (plan == null) {
                failSeries(reason);
            } else {
                runFailed(reason);
            }
        }

        @Override
        public @Nullable LateWork lateWork() {
            return lateWork;
        }

        @Override
        public long lateAt() {
            return lateAt;
        }

        @Override
        protected FutureKind futureKind() {
            return FutureKind.IN_PAYLOAD;
        }

        @Override
        public boolean isDroppable() {
            return false;
        }

        @Override
        public long due() {
            return due;
        }
    }
}
