package dev.weir.internal.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Submits requests for one kind of {@link Work}, and records what becomes of them. */
public final class Source {

    private final SimulatedPool pool;
    private final Events events;
    private final Random random;
    private final Work work;
    private final List<Request> requests = new ArrayList<>();
    private long backOff = 20 * Events.MS;

    Source(SimulatedPool pool, Events events, Random random, Work work) {
        this.pool = pool;
        this.events = events;
        this.random = random;
        this.work = work;
    }

    /** A closed-loop client that is refused waits this long before it tries again. */
    public Source backOff(long nanos) {
        backOff = nanos;
        return this;
    }

    /** Random arrivals, whether or not earlier ones have ended. */
    public Source open(double perSecond, long from, long until) {
        long next = from + (long) (random.nextExponential() / perSecond * Events.SECOND);
        if (next < until) {
            events.at(next, () -> {
                submit(() -> {});
                open(perSecond, next, until);
            });
        }
        return this;
    }

    /** Clients that each send their next request when the last has ended. */
    public Source closed(int clients, long from, long until) {
        for (int i = 0; i < clients; i++) {
            events.at(from, () -> {
                long sent = events.now();
                if (sent < until) {
                    submit(() -> closed(1, Math.max(events.now(), events.now() == sent ? sent + backOff : 0), until));
                }
            });
        }
        return this;
    }

    public Source burst(int size, long time) {
        events.at(time, () -> {
            for (int i = 0; i < size; i++) {
                submit(() -> {});
            }
        });
        return this;
    }

    private void submit(Runnable afterwards) {
        var request = new Request(events.now());
        requests.add(request);
        pool.submit(work, request, result -> {
            request.end(result, events.now());
            afterwards.run();
        });
    }

    public Stream<Request> requests() {
        return requests.stream();
    }

    public Stream<Request> sentBetween(long from, long until) {
        return requests().filter(request -> request.sent >= from && request.sent < until);
    }

    public long count(Request.Result result) {
        return requests().filter(request -> request.result == result).count();
    }

    public long succeededBetween(long from, long until) {
        return requests()
                .filter(request -> request.succeeded() && request.ended >= from && request.ended < until)
                .count();
    }

    /** How many threads its tasks have kept busy over this period, on average. */
    public double threadsBetween(long from, long until) {
        return requests()
                        .mapToDouble(request -> request.threadTime(from, until))
                        .sum()
                / (until - from);
    }

    /** The same, for the requests that were not dropped half way. */
    public double usefulThreadsBetween(long from, long until) {
        return requests()
                        .filter(request ->
                                request.result != Request.Result.REFUSED && request.result != Request.Result.EXPIRED)
                        .mapToDouble(request -> request.threadTime(from, until))
                        .sum()
                / (until - from);
    }
}
