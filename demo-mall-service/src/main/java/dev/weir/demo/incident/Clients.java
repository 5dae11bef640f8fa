package dev.weir.demo.incident;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** One kind of client in one run: sends its requests, and measures the answers. Only the run's thread calls it. */
final class Clients {

    private final String label;
    private final int mostPending;
    private final LongFunction<CompletableFuture<Result>> request;
    private final Map<Long, CompletableFuture<Result>> pending = new ConcurrentHashMap<>();
    private long sent;

    // Answers count in the open window. The charts read the one that closed last.
    private volatile Tally openWindow = new Tally();
    private Tally closedWindow = new Tally();
    private double windowSeconds = 1;

    /**
     * @param mostPending no request is sent while this many await their answers
     * @param request starts the request with the given number
     */
    Clients(String label, int mostPending, LongFunction<CompletableFuture<Result>> request) {
        this.label = label;
        this.mostPending = mostPending;
        this.request = request;
    }

    String label() {
        return label;
    }

    /** Sends one request, and adds its result to the tally whenever it comes. */
    void send(Tally tally) {
        if (pending.size() >= mostPending) {
            return;
        }
        long start = System.nanoTime();
        long number = sent++;
        CompletableFuture<Result> answer = start(number);
        pending.put(number, answer);
        CompletableFuture<Result> unused = answer.whenComplete((value, failure) -> {
            pending.remove(number);
            if (!answer.isCancelled()) {
                Result result = failure == null ? value : Result.of(failure);
                long millis = NANOSECONDS.toMillis(System.nanoTime() - start);
                tally.add(result, millis);
                openWindow.add(result, millis);
            }
        });
    }

    private CompletableFuture<Result> start(long number) {
        try {
            return request.apply(number);
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    void closeWindow(double seconds) {
        closedWindow = openWindow;
        openWindow = new Tally();
        windowSeconds = seconds;
    }

    long perSecond(Result result) {
        return Math.round(closedWindow.count(result) / windowSeconds);
    }

    @Nullable
    Long medianMillis() {
        return closedWindow.medianMillis();
    }

    /** These requests are not counted. A task leaves its pool's queue, but a request that was sent still runs. */
    void cancelPending() {
        pending.values().forEach(answer -> answer.cancel(false));
    }
}
