package dev.weir.internal.schedule;

import dev.weir.Outcome;
import dev.weir.internal.engine.Detour;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.future.Wrappers;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Context;
import dev.weir.internal.task.Task;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A periodic task: a series of runs, each a task of its own, and the future of the whole series. A run that has finished
 * passes its place to the next. So runs never overlap, and a full queue cannot lose one.
 *
 * <p>Stopping races with that hand-over. One side clears {@code plan} and reads {@code current}; the other sets
 * {@code current} and reads {@code plan}.
 */
final class Periodic extends Detour implements ScheduledFuture<@Nullable Void>, Due {

    private final Schedule schedule;
    private final Label label;
    private final CompletableFuture<@Nullable Void> series = new CompletableFuture<>();

    /** Null once stopped, because the agenda may keep a withdrawn run, and so this, for a while. */
    private volatile @Nullable Plan plan;

    @SuppressWarnings("NullAway.Init") // By prepare.
    private volatile Run current;

    Periodic(Engine engine, Schedule schedule, Label label) {
        super(engine);
        this.schedule = schedule;
        this.label = label;
    }

    /** Makes the first run. */
    Task prepare(Runnable action, Rhythm rhythm, long due) {
        var first =
                new Plan(action, engine.host().propagation().captureForPeriodic(), rhythm, Wrappers.futureIn(action));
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
        series.whenComplete((nothing, failure) -> engine.host().callbacks().execute(() -> inner.cancel(false)));
    }

    @Override
    public boolean tryAdmit(Task first) {
        return schedule.tryAdmit(first);
    }

    @Override
    public void withdrawn(Task run, boolean wasParked) {
        plan = null;
        schedule.withdrawn(run, wasParked);
    }

    @Override
    public void finished(Task run) {
        Plan standing = plan;
        if (standing == null || !schedule.keepsPeriodics()) {
            engine.free();
            stop();
            return;
        }
        long due;
        try {
            due = standing.rhythm.next(run.since());
        } catch (Throwable failure) {
            engine.free();
            engine.host().log().taskFailed(label.name(), standing.context, failure);
            failSeries(failure);
            return;
        }
        if (due == Rhythm.END) {
            engine.free();
            series.complete(null);
            stop();
            return;
        }
        var next = new Run(standing, due);
        engine.inheritPlace(next, next.due);
        current = next;
        schedule.park(next);
        if (plan == null || !schedule.keepsPeriodics()) {
            stop();
        }
    }

    void stop() {
        cancel(false);
    }

    @Override
    public boolean cancel(boolean interrupt) {
        boolean wasPending = !series.isDone();
        plan = null;
        if (!current.withdraw(Outcome.CANCELLED) && interrupt) {
            current.giveUp(true);
        }
        series.cancel(false);
        schedule.ended(this);
        return wasPending && series.isCancelled();
    }

    private void failSeries(Throwable failure) {
        series.completeExceptionally(new CompletionException(failure));
        stop();
    }

    /** A wrapper whose own future has ended, as Guava's does on a failure, has told its caller that the series is over. */
    private void runFailed(Throwable failure) {
        Plan standing = plan;
        if (standing != null
                && (engine.tuning().settings().stopPeriodicOnFailure()
                        || (standing.inner != null && standing.inner.isDone()))) {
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
            Context context,
            Rhythm rhythm,
            @Nullable Future<?> inner) {}

    private final class Run extends Task implements Due {

        private final long due;

        Run(Plan plan, long due) {
            super(Periodic.this, Periodic.this.label, plan.context, plan.action);
            this.due = due;
        }

        /** A failure has to stop the series before the next run is parked, since that may be due at once. */
        @Override
        protected @Nullable Object compute(Object payload) {
            try {
                ((Runnable) payload).run();
                return null;
            } catch (Throwable failure) {
                runFailed(failure);
                throw failure;
            }
        }

        @Override
        protected void fail(Throwable thrown) {
            runFailed(thrown);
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
        protected boolean hasCallbacks() {
            return false;
        }

        @Override
        public boolean endsOwnFuture() {
            return true;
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
