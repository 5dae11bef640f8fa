package dev.weir.benchmarks.requests;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A few clients on kept-alive connections, each of which sends its next request as soon as it has an answer. */
final class Throughput {

    private static final int CLIENTS = 4;

    private Throughput() {}

    static double perSecond(URI uri, Duration time) {
        long end = System.nanoTime() + time.toNanos();
        var clients = Stream.generate(() ->
                        CompletableFuture.supplyAsync(() -> count(uri, end), client -> new Thread(client).start()))
                .limit(CLIENTS)
                .toList();
        return clients.stream().mapToLong(CompletableFuture::join).sum() * 1e9 / time.toNanos();
    }

    private static long count(URI uri, long end) {
        long answers = 0;
        for (; System.nanoTime() < end; answers++) {
            try (InputStream body = uri.toURL().openStream()) {
                body.readAllBytes();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return answers;
    }
}
