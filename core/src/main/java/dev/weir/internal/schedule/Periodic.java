package dev.weir.internal.schedule;

import dev.weir.Outcome;
import dev.weir.internal.engine.Detour;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Context;
import dev.weir.internal.task.Task;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A periodic task: a series of runs, each a task of its own, and the future of the whole series. A run that has finished
 * passes its place to the next. So runs never overlap, and a full queue cannot lose one.
 *
 * <p>Stopping races with that hand-over. One side sets {@code stopped} and reads {@code current}; the other sets
 * {@code current} and reads {@code stopped}.
 */
final class Periodic extends Detour implements ScheduledFuture<@Nullable Void>, Due {

    private final Schedule schedule;
    private final Label label;
    private final Context context;
    private final Runnable action;
    private final Rhythm rhythm;
    private final CompletableFuture<@Nullable Void> series = new CompletableFuture<>();
    private volatile boolean stopped;

    @SuppressWarnings("NullAway.Init") // By prepare.
    private volatile Run current;

    Periodic(Engine engine, Schedule schedule, Label label, Runnable action, Rhythm rhythm) {
        super(engine);
        this.schedule = schedule;
        this.label = label;
        this.context = Context.capture(engine.host());
        this.action = action;
        this.rhythm = rhythm;
    }

    /** Makes the first run. */
    Task prepare(long due) {
        current = new Run(due);
        return current;
    }

    @Override
    public boolean tryAdmit(Task first) {
        return schedule.tryAdmit(first);
    }

    @Override
    public void withdrawn(Task run, boolean wasParked) {
        stopped = true;
        schedule.withdrawn(run, wasParked);
    }

    @Override
    public @Nullable Task finished(Task run, boolean canTakeOver) {
        passPlaceOn(run);
        return null;
    }

    private void passPlaceOn(Task run) {
        if (stopped || !schedule.keepsPeriodics()) {
            engine.free();
            stop();
            return;
        }
        long due;
        try {
            due = rhythm.next(run.since());
        } catch (Throwable failure) {
            engine.free();
            engine.host().log().taskFailed(label.name(), context, failure);
            failSeries(failure);
            return;
        }
        if (due == Rhythm.END) {
            engine.free();
            series.complete(null);
            stop();
            return;
        }
        var next = new Run(due);
        engine.inheritPlace(next, next.due);
        current = next;
        schedule.park(next);
        if (stopped || !schedule.keepsPeriodics()) {
            stop();
        }
    }

    void stop() {
        cancel(false);
    }

    @Override
    public boolean cancel(boolean interrupt) {
        boolean wasPending = !series.isDone();
        stopped = true;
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

    private void runFailed(Throwable failure) {
        if (engine.tuning().settings().stopPeriodicOnFailure() && !stopped) {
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

    private final class Run extends Task implements Due {

        private final long due;

        Run(long due) {
            super(Periodic.this, Periodic.this.label, Periodic.this.context, action);
            this.due = due;
        }

        /** A failure has to stop the series before the next run is parked, since that may be due at once. */
        @Override
        protected @Nullable Object compute(Object payload) {
            try {
                action.run();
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
        public void abort(Supplier<? extends Throwable> reason) {
            if (stopped) {
                failSeries(reason.get());
            } else {
                runFailed(reason.get());
            }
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
