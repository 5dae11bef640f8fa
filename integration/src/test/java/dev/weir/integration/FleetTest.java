package dev.weir.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two instances, one on each Boot version, against a real Config Server. */
class FleetTest {

    @TempDir
    Path repository;

    @Test
    void aRefreshTunesEveryInstanceAndTheLatestChangeWins() throws Exception {
        publish("{coreSize: 1, max-size: 4, queue-capacity: 10}");
        try (Server config = new Server(
                        "config-server/target/config-server.jar",
                        "--spring.profiles.active=native",
                        "--spring.cloud.config.server.native.search-locations=" + repository.toUri());
                Server one = client("3.5.16-webflux", config);
                Server two = client("4.2.0-webflux", config)) {
            assertThat(List.of(sizes(one), sizes(two))).containsOnly("4/10");
            one.post("/actuator/executors/mail", "{\"maxSize\": 30}");

            publish("{coreSize: 1, max-size: 4, queue-capacity: 20}", one, two);
            assertThat(List.of(sizes(one), sizes(two))).containsExactly("30/20", "4/20");
            assertThat(one.pool("mail", "overridden")).isEqualTo(List.of("maxSize"));

            publish("{coreSize: 1, max-size: 8, queue-capacity: 30, keep-alive: 60}", one, two);
            assertThat(List.of(sizes(one), sizes(two))).containsExactly("30/20", "4/20");
            assertThat(List.of(one.log(), two.log()))
                    .allSatisfy(log ->
                            assertThat(log).containsSubsequence("no pool has changed", "needs a unit", "shop.yml"));

            publish("{coreSize: 1, max-size: 8, queue-capacity: 30, thread-name-prefix: post-}", one, two);
            assertThat(List.of(sizes(one), sizes(two))).containsOnly("8/30");
            assertThat(List.of(one.log(), two.log()))
                    .allSatisfy(log -> assertThat(log).contains("need a restart: weir.pools.mail.thread-name-prefix"));
        }
    }

    private static Server client(String build, Server config) throws IOException {
        return Server.shop(
                build, "--spring.cloud.config.enabled=true", "--spring.config.import=configserver:" + config.address());
    }

    private void publish(String mail, Server... instances) throws IOException {
        Files.writeString(repository.resolve("shop.yml"), "weir.pools.mail: " + mail);
        for (Server instance : instances) {
            assertThat(instance.post("/actuator/refresh", "{}").statusCode()).isEqualTo(200);
        }
    }

    private static String sizes(Server instance) throws IOException {
        return instance.pool("mail", "settings.maxSize") + "/" + instance.pool("mail", "settings.queueCapacity");
    }
}
