package dev.weir.benchmarks.overload;

import static java.util.Objects.requireNonNull;

import dev.weir.demo.walkthrough.Load;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.springframework.web.client.RestClient;

/** Starts a {@link ShopServer} in a JVM of its own, so that the load shares neither its heap nor its pauses. */
final class Shop implements AutoCloseable {

    static final int THREADS = 8;
    static final Duration LOOKUP = Duration.ofMillis(20);
    static final Duration DEADLINE = Duration.ofMillis(500);

    /** Pages a second if every thread did nothing but wait for the six lookups of pages that get served. */
    static final double CAPACITY = THREADS * 1000.0 / (6 * LOOKUP.toMillis());

    /** The SKU, and then any part that needs it. */
    static final Duration LONGEST_CHAIN = LOOKUP.multipliedBy(2);

    private final Process process;
    private final int port;
    private final RestClient control;

    Shop(Path log) throws IOException {
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xms512m",
                        "-Xmx512m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ShopServer.class.getName(),
                        "--server.port=0",
                        // Enough that requests wait in the measured pool, and never in Tomcat's.
                        "--server.tomcat.threads.max=1000",
                        "--spring.datasource.url=jdbc:h2:mem:mall",
                        "--spring.main.banner-mode=off",
                        "--logging.threshold.console=off",
                        "--logging.file.name=" + log,
                        "--mall.lookup-delay=" + LOOKUP,
                        "--weir.pools.product-pages.deadline=" + DEADLINE,
                        "--weir.pools.product-detail.core-size=" + THREADS,
                        "--weir.pools.product-detail.max-size=" + THREADS)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        port = Integer.parseInt(requireNonNull(process.inputReader().readLine(), "The shop did not start: see " + log));
        control = RestClient.create("http://127.0.0.1:" + port);
    }

    /** Sets the contender up, and returns a load aimed at it. */
    Load loadFor(Contender contender) {
        control.put()
                .uri("/queue-capacity/" + contender.queueCapacity())
                .retrieve()
                .toBodilessEntity();
        return new Load(port, contender.pool().path);
    }

    /** The heap in use after a full collection. */
    double liveMegabytes() {
        return requireNonNull(control.get().uri("/live-heap").retrieve().body(Long.class)) / 1e6;
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
