package dev.weir.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import de.codecentric.boot.admin.server.domain.values.Registration;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** An actuator on loopback whose executors endpoint answers what a test says. */
final class ScriptedInstance implements AutoCloseable {

    /** Leaves the request open. */
    static final Reply SILENCE = new Reply(0, "");

    /** Each write that arrived, as its method, pool and body. */
    final List<String> writes = new CopyOnWriteArrayList<>();

    volatile Supplier<Reply> onRead = () -> new Reply(404, "");
    volatile Reply onWrite = new Reply(405, "");

    private final HttpServer server;

    ScriptedInstance() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String links = """
                {"_links": {"executors": {"href": "http://%s/actuator/executors", "templated": false}}}
                """.formatted(address());
        server.createContext("/actuator", exchange -> send(exchange, new Reply(200, links)));
        server.createContext("/actuator/health", exchange -> send(exchange, new Reply(200, "{\"status\": \"UP\"}")));
        server.createContext("/actuator/executors", this::answer);
        server.start();
    }

    String address() {
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    Registration registration(String application) {
        return Registration.create(application, "http://" + address() + "/actuator/health")
                .managementUrl("http://" + address() + "/actuator")
                .serviceUrl("http://" + address() + "/")
                .build();
    }

    /** Serves the real dashboard's files, for one pool with these running tasks. */
    void serveDashboard(String pool, String tasks) {
        server.removeContext("/actuator/executors");
        server.createContext("/actuator/executors", exchange -> {
            String path = exchange.getRequestURI().getPath().substring("/actuator/executors".length());
            if (!exchange.getRequestMethod().equals("GET")) {
                answer(exchange);
            } else if (path.startsWith("/assets/")) {
                sendFile(exchange, path, path.endsWith(".css") ? "text/css" : "text/javascript");
            } else if (path.isEmpty()
                    && exchange.getRequestHeaders().getFirst("Accept").contains("text/html")) {
                sendFile(exchange, "/page.html", "text/html");
            } else {
                String all = "{\"executors\": {\"only\": " + pool + "}}";
                send(exchange, new Reply(200, path.isEmpty() ? all : path.endsWith("/tasks") ? tasks : pool));
            }
        });
    }

    /** The chart library is added to the folder by the build. */
    private static void sendFile(HttpExchange exchange, String file, String type) throws IOException {
        String text = Files.readString(
                        Path.of("../autoconfigure/target/classes/dev/weir/autoconfigure/dashboard" + file))
                .replace("{{assets}}", "./executors/assets")
                .replace("{{writable}}", "true")
                .replaceAll("\\{\\{csrf\\w+}}", "");
        send(exchange, new Reply(200, text), type + ";charset=UTF-8");
    }

    private void answer(HttpExchange exchange) throws IOException {
        if (exchange.getRequestMethod().equals("GET")) {
            send(exchange, onRead.get());
            return;
        }
        String pool = exchange.getRequestURI().getPath().substring("/actuator/executors/".length());
        String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        writes.add(exchange.getRequestMethod() + " " + pool + " " + body);
        send(exchange, onWrite);
    }

    private static void send(HttpExchange exchange, Reply reply) throws IOException {
        send(exchange, reply, "application/vnd.spring-boot.actuator.v3+json");
    }

    private static void send(HttpExchange exchange, Reply reply, String type) throws IOException {
        if (reply.equals(SILENCE)) {
            return;
        }
        byte[] body = reply.body().getBytes(UTF_8);
        exchange.getResponseHeaders().add("Content-Type", type);
        exchange.sendResponseHeaders(reply.status(), body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    record Reply(int status, String body) {}
}
