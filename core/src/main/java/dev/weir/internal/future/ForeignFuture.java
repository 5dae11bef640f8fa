package dev.weir.internal.future;

import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Context;
import dev.weir.internal.task.Route;
import dev.weir.internal.task.Task;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@code Future} given to {@code execute}. It catches its own exception, so it is asked for that afterwards. */
final class ForeignFuture extends Task {

    private final Future<?> future;

    /** The future is also a {@code Runnable}. */
    ForeignFuture(Route route, Label label, Context context, Future<?> future) {
        super(route, label, context, future);
        this.future = future;
    }

    @Override
    protected @Nullable Object compute(Object payload) throws Throwable {
        ((Runnable) payload).run();
        // Some futures refuse even a get that need not wait, on an interrupted thread.
        boolean interrupted = Thread.interrupted();
        try {
            return future.isDone() ? future.get() : null;
        } catch (ExecutionException e) {
            throw Objects.requireNonNullElse(e.getCause(), e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** The future may never have been run, if a context propagator threw. */
    @Override
    protected void fail(Throwable thrown) {
        if (!future.isDone()) {
            end(thrown);
        }
    }

    @Override
    public void abort(Supplier<? extends Throwable> reason) {
        Throwable cause = reason.get();
        route().host().couriers().runSafely(() -> end(cause));
    }

    @Override
    public boolean endsOwnFuture() {
        return true;
    }

    private void end(Throwable cause) {
        try {
            if (future instanceof CompletableFuture<?> completable) {
                completable.completeExceptionally(cause);
            } else if (future instanceof ForkJoinTask<?> forkJoinTask) {
                forkJoinTask.completeExceptionally(cause);
            } else {
                future.cancel(false); // The only end that the interface allows from outside.
            }
        } catch (Throwable failure) {
            route().host().log().troubleWith("ending the future of task '" + label().name() + "'", failure);
        }
    }
}
