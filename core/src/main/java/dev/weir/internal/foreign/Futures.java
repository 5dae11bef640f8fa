package dev.weir.internal.foreign;

import dev.weir.internal.task.Task;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;

/** Reads and ends futures of any make. */
final class Futures {

    private Futures() {}

    /** Throws what a future has failed with, if it has. */
    static void rethrowFailure(Future<?> future) throws Throwable {
        // Some futures refuse even a get that need not wait, on an interrupted thread.
        boolean interrupted = Thread.interrupted();
        try {
            if (future.isDone()) {
                future.get();
            }
        } catch (ExecutionException e) {
            throw Objects.requireNonNullElse(e.getCause(), e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Ends the future of a task with this cause, or cancels it if its type allows no more from outside. */
    static void fail(Future<?> future, Throwable cause, Task task) {
        try {
            if (future instanceof CompletableFuture<?> completable) {
                completable.completeExceptionally(cause);
            } else if (future instanceof CompletionServiceTask<?> ofService) {
                ofService.fail(cause);
            } else if (future instanceof ForkJoinTask<?> forkJoinTask) {
                forkJoinTask.completeExceptionally(cause);
            } else {
                future.cancel(false);
            }
        } catch (Throwable failure) {
            task.pool()
                    .log()
                    .hookFailed("ending the future of task '" + task.label().name() + "'", failure);
        }
    }
}
