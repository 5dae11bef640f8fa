package dev.weir.demo.incident;

import dev.weir.demo.web.Address;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.springframework.stereotype.Component;

/** The clients of the incidents on reports. They send real requests, to this shop's own port only. */
@Component
class Tenants implements AutoCloseable {

    private static final List<String> QUIET = List.of("alder", "brook", "cairn");

    /** More than the pool holds, so that it is the pool that refuses. */
    private static final int MOST_PENDING = 200;

    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    // Each request blocks one of these. MOST_PENDING bounds their number.
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .executor(Runnable::run)
            .build();
    private final Address address;

    Tenants(Address address) {
        this.address = address;
    }

    /** Three tenants that take turns to ask for a summary. */
    Clients quiet(String label) {
        return clients(label, "summary", QUIET);
    }

    Clients clients(String label, String report, List<String> tenants) {
        return new Clients(label, MOST_PENDING, n -> {
            String path = "/reports/" + report + "?tenant=" + tenants.get((int) (n % tenants.size()));
            return CompletableFuture.supplyAsync(() -> get(path), threads);
        });
    }

    private Result get(String path) {
        HttpRequest request = HttpRequest.newBuilder(address.uri().resolve(path))
                .timeout(TIMEOUT)
                .build();
        try {
            return Result.ofStatus(http.send(request, BodyHandlers.discarding()).statusCode());
        } catch (IOException e) {
            return Result.FAILED;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Result.FAILED;
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
