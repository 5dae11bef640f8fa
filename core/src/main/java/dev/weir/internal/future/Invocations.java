package dev.weir.internal.future;

import dev.weir.internal.task.Shape;
import dev.weir.internal.task.Waiting;
import dev.weir.internal.time.Clock;
import dev.weir.internal.util.Failures;
import dev.weir.internal.worker.Awaitable.Needs;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** {@code invokeAll} and {@code invokeAny}. However either returns, it leaves none of its tasks behind. */
final class Invocations {

    private Invocations() {}

    static <T extends @Nullable Object> List<Future<T>> all(
            TaskSink sink, Collection<? extends Callable<T>> callables, long nanos) throws InterruptedException {
        long deadline = Clock.after(Clock.now(), nanos);
        List<Callable<T>> work = List.copyOf(callables);
        List<Submitted<T>> tasks = new ArrayList<>(work.size());
        int unfinished = work.size();
        try {
            while (tasks.size() < work.size() && remaining(deadline) > 0) {
                Submitted<T> task = Submitted.of(sink, work.get(tasks.size()));
                sink.offer(task);
                tasks.add(task);
            }
            // Last first: by the time it is done the others mostly are, so this thread parks once.
            for (unfinished = tasks.size(); unfinished > 0; unfinished--) {
                if (!Waiting.await(tasks.get(unfinished - 1), sink.pool(), remaining(deadline))) {
                    break;
                }
            }
            List<Future<T>> futures = new ArrayList<>(tasks);
            for (Callable<T> tooLate : work.subList(tasks.size(), work.size())) {
                Submitted<T> unoffered = Submitted.of(sink, tooLate);
                unoffered.cancelUnoffered();
                futures.add(unoffered);
            }
            return futures;
        } finally {
            // Last first here too, or an interrupted worker would start a task that is about to be cancelled.
            for (int i = Math.min(tasks.size(), unfinished) - 1; i >= 0; i--) {
                tasks.get(i).cancel(true);
            }
        }
    }

    /** Returns a future that is done with the first success or the last failure, or is pending if time ran out. */
    @SuppressWarnings("FutureReturnValueIgnored")
    static <T extends @Nullable Object> Future<T> any(
            TaskSink sink, Collection<? extends Callable<T>> callables, long nanos) throws InterruptedException {
        long deadline = Clock.after(Clock.now(), nanos);
        List<Callable<T>> candidates = List.copyOf(callables);
        if (candidates.isEmpty()) {
            throw new IllegalArgumentException("invokeAny needs at least one task");
        }
        List<AwaitableFuture<T>> attempts = new ArrayList<>();
        var first = new AwaitableFuture<T>(sink.pool());
        var left = new AtomicInteger(candidates.size());
        try {
            for (int i = 0; i < candidates.size() && !first.isDone(); i++) {
                Callable<T> callable = candidates.get(i);
                var attempt = new AwaitableFuture<T>(sink.pool());
                sink.offer(new AsyncTask(sink, callable, Shape.CALL, attempt));
                attempts.add(attempt);
                attempt.handlePlainly((value, failure) -> {
                    if (failure == null) {
                        first.settle(value, null);
                    } else if (left.decrementAndGet() == 0) {
                        first.settle(null, new CompletionException(Failures.unwrap(failure)));
                    }
                    return null;
                });
            }
            // An attempt that has failed brings the end no nearer.
            first.origin = () ->
                    new Needs(attempts.stream().filter(each -> !each.isDone()).toList(), true);
            // A fresh future on time-out, because cancelling the attempts fails this one.
            return Waiting.await(first, sink.pool(), remaining(deadline)) ? first : first.newIncompleteFuture();
        } finally {
            for (int i = attempts.size() - 1; i >= 0; i--) {
                attempts.get(i).cancel(true);
            }
        }
    }

    private static long remaining(long deadline) {
        return deadline == Clock.NEVER ? Clock.NEVER : deadline - Clock.now();
    }
}
