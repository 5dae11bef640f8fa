package dev.weir.autoconfigure.endpoint;

import static dev.weir.autoconfigure.testing.Blockage.awaitQuiet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.LIST;
import static org.awaitility.Awaitility.await;
import static org.springframework.boot.WebApplicationType.SERVLET;

import dev.weir.Finding;
import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.events.FindingEvent;
import dev.weir.autoconfigure.testing.Blockage;
import dev.weir.autoconfigure.testing.WebApp;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;

/** One real stall, seen through the endpoint, health, metrics and events, with and without details. */
@Tag("slow")
class TroubledPoolTest {

    private static final String MAIL = "/actuator/executors/mail";
    private static final String STALLED = "findings[?(@.kind == 'stalled')]";
    private static final String GAUGE = "weir_findings{kind=\"stalled\",name=\"mail\"} ";

    @AutoClose
    private final WebApp app = new WebApp(
            SERVLET,
            List.of(Mail.class),
            "management.endpoint.health.show-details=always",
            "spring.main.lazy-initialization=true");

    @AutoClose
    private final WebApp detailed = new WebApp(SERVLET, List.of(Mail.class), "weir.endpoint.show-details=true");

    static class Mail {

        final List<FindingEvent> stalls = new CopyOnWriteArrayList<>();

        @Bean
        ManagedExecutor mail() {
            return ManagedExecutor.builder("mail").maxSize(1).queueCapacity(2).build();
        }

        @EventListener
        void on(FindingEvent event) {
            if (event.finding().kind() == Finding.Kind.STALLED) {
                stalls.add(event);
            }
        }
    }

    @Test
    void aStallShowsEverywhereAndClearsWithItsCause() {
        try (var unused = trouble(app);
                var alsoUnused = trouble(detailed)) {
            awaitStallEvents(app, 1);
            awaitStallEvents(detailed, 1);

            theEndpointTellsWhoHoldsThePool();
            framesAndMessagesNeedShowDetails();
            healthStaysUpUnlessThePoolAsksOtherwise();
            assertThat(app.get("/actuator/prometheus").body())
                    .contains(GAUGE + "1.0")
                    .containsPattern("oldest_age_seconds\\{name=\"mail\"} [1-9]");
        }

        assertThat(awaitStallEvents(app, 2))
                .hasExactlyElementsOfTypes(FindingEvent.Raised.class, FindingEvent.Cleared.class);
        assertThat(app.get(MAIL).at(STALLED)).asInstanceOf(LIST).isEmpty();
        assertThat(app.get("/actuator/prometheus").body()).contains(GAUGE + "0.0");
        assertThat(app.get("/actuator/health").status()).isEqualTo(200);
        assertThat(app.get(MAIL).at("diagnosis.saturations[0].queued[0].name")).isEqualTo("send");
    }

    private void theEndpointTellsWhoHoldsThePool() {
        var pool = app.get(MAIL);

        assertThat((Double) pool.at("queue.oldestAgeMs")).isGreaterThan(1000);
        assertThat(pool.at(STALLED + ".running[0].name")).isEqualTo(List.of("send"));
        assertThat(pool.at("diagnosis.taskNames[?(@.name == 'render')].tasks.failed"))
                .isEqualTo(List.of(1));
        assertThat(pool.at("diagnosis.failures[0].exception")).isEqualTo(IllegalStateException.class.getName());
    }

    private void framesAndMessagesNeedShowDetails() {
        for (String path : List.of(MAIL, "/actuator/executors", "/actuator/health")) {
            assertThat(app.get(path).body()).contains("stalled").doesNotContain("card 4111", "holdTheThread", ".java");
        }
        assertThat(detailed.get(MAIL).body()).contains("card 4111", "Blockage.holdTheThread", "TroubledPoolTest.java");
    }

    private void healthStaysUpUnlessThePoolAsksOtherwise() {
        var health = app.get("/actuator/health");
        assertThat(health.at("status")).isEqualTo("UP");
        assertThat(health.at("components.executors.details.mail.findings[*].kind"))
                .asInstanceOf(LIST)
                .contains("stalled");

        app.pool("mail").reconfigure(settings -> settings.downAfterStall(Duration.ofHours(1)));
        assertThat(app.get("/actuator/health").status()).isEqualTo(200);

        app.pool("mail").reconfigure(settings -> settings.downAfterStall(Duration.ofMillis(1)));
        health = app.get("/actuator/health");
        assertThat(health.status()).isEqualTo(503);
        assertThat(health.at("components.executors.details.mail.status")).isEqualTo("DOWN");
    }

    /** One failure, and then a full pool in which nothing finishes. */
    private static Blockage trouble(WebApp app) {
        ManagedExecutor mail = app.pool("mail");
        mail.named("render").runAsync(() -> {
            throw new IllegalStateException("card 4111");
        });
        awaitQuiet(mail);
        var blockage = Blockage.unusual(mail.named("send"), 1, 2);
        assertThatThrownBy(() -> mail.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
        return blockage;
    }

    private static List<FindingEvent> awaitStallEvents(WebApp app, int count) {
        List<FindingEvent> stalls = app.context().getBean(Mail.class).stalls;
        await().atMost(Duration.ofSeconds(30)).until(() -> stalls.size() >= count);
        return stalls;
    }
}
