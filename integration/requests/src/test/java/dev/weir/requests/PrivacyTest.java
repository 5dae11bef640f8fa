package dev.weir.requests;

import static dev.weir.requests.Service.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.weir.requests.Pages.Accounts;
import dev.weir.requests.Pages.Gate;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class PrivacyTest {

    private static final String USER = "ada.lovelace";

    /** One user's requests fail, run too long, and are refused. */
    @ParameterizedTest(name = "with details: {0}")
    @ValueSource(booleans = {false, true})
    void aUsersNameAppearsOnlyInTheEndpointsDetails(boolean showDetails, CapturedOutput log) throws IOException {
        List<String> published = new CopyOnWriteArrayList<>();
        var webhook = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        webhook.createContext("/", exchange -> {
            published.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        webhook.start();
        try (var service = new Service(
                List.of(Pages.class, Gate.class, Accounts.class),
                "weir.pools.api.fair-by=user",
                "weir.pools.api.queue-capacity=4",
                "weir.pools.api.slow-task-after=50ms",
                "weir.endpoint.show-details=" + showDetails,
                "weir.endpoint.mdc-keys=user",
                "weir.notifications.hook.type=webhook",
                "weir.notifications.hook.url=http://127.0.0.1:"
                        + webhook.getAddress().getPort(),
                "management.endpoint.health.show-details=always",
                "server.error.include-message=always",
                "server.error.include-stacktrace=always",
                "spring.web.error.include-message=always",
                "spring.web.error.include-stacktrace=always",
                "logging.level.dev.weir=trace")) {
            service.sendAs(USER, "/api/fail").join();
            var answers = IntStream.range(0, 12)
                    .mapToObj(i -> service.sendAs(USER, "/api/slow"))
                    .toList();
            eventually(() -> published.toString().contains("saturated")
                    && published.toString().contains("slow"));

            String endpoint = service.get("/actuator/executors").body()
                    + service.get("/actuator/executors/api").body();
            assertThat(endpoint.contains(USER)).isEqualTo(showDetails);
            published.add(service.get("/actuator/health").body());
            published.add(service.get("/actuator/prometheus").body());
            published.add(service.api().snapshot().toString());
            service.bean(Gate.class).opened.countDown();
            answers.stream()
                    .map(answer -> answer.join())
                    .map(HttpResponse::body)
                    .forEach(published::add);
        } finally {
            webhook.stop(0);
        }

        assertThat(published.toString())
                .contains("weir_tasks_total", "over its share")
                .doesNotContain(USER);
        assertThat(log.getAll()).contains("saturated").doesNotContain(USER);
    }
}
