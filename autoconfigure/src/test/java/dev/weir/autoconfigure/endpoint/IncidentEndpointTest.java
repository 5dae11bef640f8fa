package dev.weir.autoconfigure.endpoint;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.testing.Blockage;
import dev.weir.autoconfigure.testing.WebApp;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.MDC;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
@Tag("slow")
class IncidentEndpointTest {

    private static final String ORDERS = "/actuator/executors/orders";

    @ParameterizedTest
    @EnumSource(names = {"SERVLET", "REACTIVE"})
    void listsRunningTasksAndCancelsOne(WebApplicationType stack, CapturedOutput log) throws InterruptedException {
        try (var app = new WebApp(
                stack, List.of(), WebApp.WRITABLE, "weir.pools.orders.max-size=120", "weir.endpoint.mdc-keys=tenant")) {
            ManagedExecutor pool = app.pool("orders");
            var started = new CountDownLatch(1);
            Future<?> export;
            try (var tenant = MDC.putCloseable("tenant", "acme");
                    var mail = MDC.putCloseable("mail", "ann@example.com")) {
                export = pool.named("export").submit(() -> {
                    started.countDown();
                    return new CountDownLatch(1).await(1, HOURS);
                });
            }
            started.await();
            try (var others = new Blockage(pool, 110, 0)) {
                var listed = app.get(ORDERS + "/tasks");
                assertThat(listed.at("total")).isEqualTo(111);
                assertThat(listed.at("tasks.length()")).isEqualTo(100);
                assertThat(listed.at("tasks[0].name")).isEqualTo("export");
                assertThat(listed.at("tasks[0].mdc")).isEqualTo(Map.of("tenant", "acme"));
                assertThat(listed.body()).doesNotContain("stack");

                String task = ORDERS + "/tasks/" + listed.at("tasks[0].id");
                assertThat(app.delete(task).status()).isEqualTo(200);

                assertThat(export).isCancelled();
                assertThat(log)
                        .contains("Pool 'orders' changed by an anonymous caller: task 'export' cancelled on orders-1");
                Awaitility.await().until(() -> app.delete(task).status() == 404);
            }
            assertThat(app.get("/actuator/executors/nothing/tasks").status()).isEqualTo(404);
        }
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void theListIsBoundedOnTenThousandVirtualThreads() {
        try (var app = new WebApp(
                        WebApplicationType.SERVLET,
                        List.of(),
                        "weir.pools.orders.threads=virtual",
                        "weir.pools.orders.max-size=10000",
                        "weir.endpoint.show-details=true");
                var blockage = new Blockage(app.pool("orders"), 10_000, 0)) {
            var listed = app.get(ORDERS + "/tasks");

            assertThat(listed.at("total")).isEqualTo(10_000);
            assertThat(listed.at("tasks.length()")).isEqualTo(100);
            assertThat(listed.at("tasks[0].stack").toString()).contains("Blockage");
            assertThat(listed.body().length()).isLessThan(500_000);
        }
    }

    @Test
    void cancellingNeedsWriteAccessAndStacksNeedDetails() {
        try (var app = new WebApp(
                        WebApplicationType.SERVLET,
                        List.of(),
                        "weir.pools.orders.max-size=1",
                        "weir.endpoint.show-details=true");
                var blockage = new Blockage(app.pool("orders"), 1, 0)) {
            var listed = app.get(ORDERS + "/tasks");

            assertThat(listed.at("tasks[0].stack").toString()).contains("Blockage");
            assertThat(app.delete(ORDERS + "/tasks/" + listed.at("tasks[0].id")).status())
                    .isEqualTo(405);
        }
    }

    @Test
    void anUnsetSizeFollowsAgainAfterAResetAndAPausedPoolDrainsAtShutdown() {
        Future<String> held;
        try (var app =
                new WebApp(WebApplicationType.SERVLET, List.of(), WebApp.WRITABLE, "weir.pools.orders.max-size=8")) {
            app.post(ORDERS, "{\"coreSize\": 8}");
            app.delete(ORDERS);
            assertThat(app.post(ORDERS, "{\"maxSize\": 32}").at("after.coreSize"))
                    .isEqualTo(32);

            app.post(ORDERS, "{\"paused\": true, \"adaptive\": true}");
            held = app.pool("orders").submit(() -> "done");
            assertThat(app.get(ORDERS).at("queue.size")).isEqualTo(1);
            // Nothing has shown that fewer threads finish as much.
            await().untilAsserted(() ->
                    assertThat(app.get(ORDERS).at("threads.limit")).isEqualTo(32));
        }
        assertThat(held).succeedsWithin(Duration.ZERO).isEqualTo("done");
    }
}
