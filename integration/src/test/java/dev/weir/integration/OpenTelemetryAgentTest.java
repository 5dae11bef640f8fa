package dev.weir.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class OpenTelemetryAgentTest {

    @Test
    void eachTaskContinuesTheTraceOfItsOwnRequest() throws Exception {
        try (Server shop = Server.shop(
                "4.2.0-web",
                "-javaagent:target/dependency/opentelemetry-javaagent.jar",
                "-Dotel.traces.exporter=none",
                "-Dotel.metrics.exporter=none",
                "-Dotel.logs.exporter=none")) {
            for (String trace : List.of("a".repeat(32), "b".repeat(32))) {
                var request =
                        shop.anonymous("/traces").header("traceparent", "00-" + trace + "-" + "1".repeat(16) + "-01");

                assertThat(Server.send(request).join().body().split(" "))
                        .hasSize(6)
                        .containsOnly(trace);
            }
        }
    }
}
