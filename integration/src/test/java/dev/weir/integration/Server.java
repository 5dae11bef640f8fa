package dev.weir.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An application in a process of its own, on a free port of the loopback address. */
final class Server implements AutoCloseable {

    private static final Pattern STARTED = Pattern.compile("(?s)started on port (\\d+).*Started \\w+ in");
    private static final String ANN = "Basic " + Base64.getEncoder().encodeToString("ann:secret".getBytes(UTF_8));
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final Path log;
    private final Process process;

    /** Options that begin with {@code --} go to the application, and the others to the JVM. */
    Server(String jar, String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Xmx300m"));
        List.of(options).stream().filter(option -> !option.startsWith("--")).forEach(command::add);
        command.addAll(List.of("-jar", jar, "--server.port=0", "--server.address=127.0.0.1"));
        List.of(options).stream().filter(option -> option.startsWith("--")).forEach(command::add);
        log = Files.createTempFile(Path.of("target"), "server", ".log");
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    /** The shop as built for one Boot version and stack, such as {@code 4.2.0-web}. */
    static Server shop(String build, String... options) throws IOException {
        return new Server(shopJar(build), options);
    }

    static String shopJar(String build) {
        return "shop/target/" + build + "/shop.jar";
    }

    String address() throws IOException {
        await().atMost(TIMEOUT)
                .until(() -> !process.isAlive() || STARTED.matcher(log()).find());
        Matcher started = STARTED.matcher(log());
        assertThat(started.find()).as("started, with the log:%n%s", log()).isTrue();
        return "http://127.0.0.1:" + started.group(1);
    }

    String log() throws IOException {
        return new String(Files.readAllBytes(log), UTF_8);
    }

    void awaitLog(String text) {
        await().atMost(TIMEOUT).untilAsserted(() -> assertThat(log()).contains(text));
    }

    HttpRequest.Builder anonymous(String path) throws IOException {
        return HttpRequest.newBuilder(URI.create(address() + path)).timeout(TIMEOUT);
    }

    HttpRequest.Builder asAnn(String path) throws IOException {
        return anonymous(path).header("Authorization", ANN);
    }

    static CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    String get(String path) throws IOException {
        HttpResponse<String> response = send(asAnn(path)).join();
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return response.body();
    }

    HttpResponse<String> post(String path, String json) throws IOException {
        return send(asAnn(path)
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(json)))
                .join();
    }

    /** One field of what the endpoint says about a pool. */
    Object pool(String name, String field) throws IOException {
        return JsonPath.read(get("/actuator/executors/" + name), field);
    }

    /** Sends SIGTERM and waits for the end. */
    void terminate() throws InterruptedException {
        process.destroy();
        awaitExit();
    }

    int awaitExit() throws InterruptedException {
        assertThat(process.waitFor(60, SECONDS)).as("exited").isTrue();
        return process.exitValue();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
