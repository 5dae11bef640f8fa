package dev.weir.autoconfigure.endpoint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.testing.WebApp;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import org.springframework.boot.WebApplicationType;

class SharingEndpointTest {

    private static final String SHARED = "/actuator/executors/shared";

    @Test
    void rulesChangeLiveAndOnlyListedKeysAreShown() {
        var release = new CompletableFuture<Void>();
        try (var app = new WebApp(
                WebApplicationType.SERVLET,
                List.of(),
                WebApp.WRITABLE,
                "weir.pools.shared.max-size=1",
                "weir.pools.shared.tasks[mail].priority=high",
                "weir.endpoint.mdc-keys=tenant")) {
            var changed = app.post(SHARED, "{\"fairBy\": \"mdc:tenant\", \"tasks.Report.export.maxActive\": 4}");
            assertThat(changed.at("$.after.tasks")).isEqualTo("Report.export: max-active 4; mail: high");
            var rules = Map.of("Report.export", Map.of("maxActive", 4), "mail", Map.of("priority", "high"));
            assertThat(changed.at("$.taskRules")).isEqualTo(rules);
            assertThat(app.get("/actuator/executors").at("$.executors.shared.taskRules"))
                    .isEqualTo(rules);
            assertThat(app.get(SHARED).at("$.configuredTaskRules"))
                    .isEqualTo(Map.of("mail", Map.of("priority", "high")));
            assertThat(app.post(SHARED, "{\"tasks.mail.priority\": \"soon\"}").status())
                    .isEqualTo(400);

            ManagedExecutor pool = app.pool("shared");
            pool.group("ann@example.com").execute(release::join);
            try (var tenant = MDC.putCloseable("tenant", "acme")) {
                pool.execute(() -> {});
                pool.execute(() -> {});
            }
            var detail = app.get(SHARED);
            release.complete(null);

            assertThat(detail.at("$.diagnosis.groups[0].key")).isEqualTo("acme");
            assertThat(detail.at("$.diagnosis.groups[0].backlog")).isEqualTo(2);
            assertThat(detail.at("$.diagnosis.groups[1].keyed")).isEqualTo(true);
            assertThat(detail.body()).doesNotContain("ann@example.com");
            assertThat(app.delete(SHARED).at("$.after.tasks")).isEqualTo("mail: high");
        }
    }
}
