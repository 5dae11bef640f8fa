package dev.weir.benchmarks.requests;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Clients that arrive at random, whether or not the earlier ones were served, and give up after 600 ms. */
final class Traffic {

    private static final Duration TIMEOUT = Duration.ofMillis(600);
    private static final int WARM_UP_BATCHES = 400;

    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .executor(Runnable::run)
            .build();

    private final Random random = new Random(Long.getLong("seed", 1));
    private final List<Arrival> arrivals = new ArrayList<>();

    private record Arrival(String tenant, double second, HttpRequest request) {}

    /** Its times are seconds from the start: when it was due to be sent, and when it ended. */
    record Result(String tenant, double sent, double ended, boolean ok) {
        boolean inTime() {
            return ok && ended - sent <= TIMEOUT.toMillis() / 1e3;
        }
    }

    /** In batches that wait for their answers, so that a new JVM, which is slow, is left with no backlog. */
    static void warmUp(URI page, URI health) {
        for (int batch = 0; batch < WARM_UP_BATCHES; batch++) {
            IntStream.range(0, 40)
                    .mapToObj(i -> HttpRequest.newBuilder(i == 0 ? health : page)
                            .header(Service.TENANT, "warm")
                            .build())
                    .map(request -> CLIENT.sendAsync(request, HttpResponse.BodyHandlers.discarding()))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }

    Traffic add(String tenant, URI uri, double perSecond, double fromSecond, double toSecond) {
        HttpRequest request = HttpRequest.newBuilder(uri)
                .header(Service.TENANT, tenant)
                .timeout(TIMEOUT)
                .build();
        for (double at = fromSecond; (at += random.nextExponential() / perSecond) < toSecond; ) {
            arrivals.add(new Arrival(tenant, at, request));
        }
        return this;
    }

    List<Result> send() {
        arrivals.sort(Comparator.comparingDouble(Arrival::second));
        List<CompletableFuture<Result>> results = new ArrayList<>();
        long start = System.nanoTime();
        for (Arrival arrival : arrivals) {
            long due = start + (long) (arrival.second() * 1e9);
            while (System.nanoTime() < due) {
                LockSupport.parkNanos(due - System.nanoTime());
            }
            results.add(CLIENT.sendAsync(arrival.request(), HttpResponse.BodyHandlers.discarding())
                    .handle((answer, failure) -> new Result(
                            arrival.tenant(),
                            arrival.second(),
                            (System.nanoTime() - start) / 1e9,
                            answer != null && answer.statusCode() == 200)));
        }
        return results.stream().map(CompletableFuture::join).toList();
    }
}
