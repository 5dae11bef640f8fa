package dev.weir.demo.order;

import static org.awaitility.Awaitility.await;

import dev.weir.demo.MallApplication;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.web.client.RestClient;

/** The shop in a JVM of its own. Closing it is {@code kill -9}. */
final class ShopProcess implements AutoCloseable {

    private static final Pattern ADDRESS = Pattern.compile("The shop is open at (\\S+)/\\s");

    private final Path log;
    private final Process process;

    ShopProcess(String profile, Path folder) throws IOException {
        log = Files.createTempFile(folder, "shop", ".log");
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        MallApplication.class.getName(),
                        "--server.port=0",
                        "--spring.profiles.active=" + profile,
                        "--mall.data-folder=" + folder,
                        // So that a slow machine refuses nothing.
                        "--spring.datasource.hikari.connection-timeout=60000",
                        "--weir.pools.product-pages.deadline=1m",
                        "--weir.pools.product-detail.run-timeout=1m")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    /** Waits until the shop is open, and returns a client for it. */
    RestClient client() throws IOException {
        Matcher address = ADDRESS.matcher(awaitLog(ADDRESS));
        address.find();
        return RestClient.create(address.group(1));
    }

    /** Waits for a line of the log, and returns all of it. */
    String awaitLog(Pattern line) throws IOException {
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(10))
                .until(() -> !process.isAlive()
                        || line.matcher(Files.readString(log)).find());
        String text = Files.readString(log);
        if (!line.matcher(text).find()) {
            throw new AssertionError("The shop ended before it logged " + line + "\n" + text);
        }
        return text;
    }

    /** Sends SIGTERM, and does not wait. */
    void stop() {
        process.destroy();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
