package dev.weir.autoconfigure.endpoint;

import static dev.weir.autoconfigure.testing.Blockage.awaitQuiet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.DOUBLE;
import static org.assertj.core.api.InstanceOfAssertFactories.LIST;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;

import com.jayway.jsonpath.JsonPath;
import dev.weir.Diagnosis;
import dev.weir.ForwardingExecutor;
import dev.weir.ManagedExecutor;
import dev.weir.PoolSettings;
import dev.weir.PoolSnapshot;
import dev.weir.RejectionPolicy;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import dev.weir.autoconfigure.testing.Blockage;
import dev.weir.autoconfigure.testing.WebApp;
import dev.weir.internal.snapshot.DiagnosisValues;
import dev.weir.internal.snapshot.DiagnosisValues.SizingValues;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;

@ParameterizedClass
@EnumSource(names = {"SERVLET", "REACTIVE"})
@ExtendWith(OutputCaptureExtension.class)
class ExecutorsEndpointTest {

    private static final String ORDERS = "/actuator/executors/orders";

    private static WebApp app;

    @Parameter
    WebApplicationType stack;

    static class Pools {

        @Bean
        ManagedExecutor mail() {
            return ManagedExecutor.builder("mail").maxSize(1).queueCapacity(2).build();
        }

        @Bean
        ManagedExecutor reports() {
            return ManagedExecutor.builder("Büro reports.v2").maxSize(1).build();
        }
    }

    @BeforeParameterizedClassInvocation
    static void start(WebApplicationType stack) {
        // The application's own JSON style must not reach the endpoint.
        app = new WebApp(
                stack,
                List.of(Pools.class),
                WebApp.WRITABLE,
                "weir.pools.orders.core-size=2",
                "weir.pools.orders.max-size=4",
                "weir.pools.orders.queue-capacity=10",
                "spring.jackson.property-naming-strategy=SNAKE_CASE");
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        app.close();
    }

    @AfterEach
    void undoChanges() {
        app.context().getBean(ExecutorRegistry.class).reset("orders", "the test");
    }

    @Test
    void listsEveryPoolWithItsSettingsAsYamlSpellsThem() {
        var response = app.get("/actuator/executors");

        assertThat(response.at("executors")).asInstanceOf(MAP).containsKeys("orders", "mail");
        assertThat(response.at("executors.mail.builtInCode")).isEqualTo(true);
        assertThat(response.at("executors.orders"))
                .asInstanceOf(MAP)
                .containsEntry("name", "orders")
                .containsEntry("type", "standard")
                .containsEntry("state", "running")
                .containsEntry("builtInCode", false)
                .containsEntry("overridden", List.of())
                .containsEntry("findings", List.of())
                .containsKeys("waitTime", "runTime")
                .doesNotContainKey("diagnosis");
        assertThat(response.at("executors.orders.settings"))
                .asInstanceOf(MAP)
                .containsEntry("coreSize", 2)
                .containsEntry("maxSize", 4)
                .containsEntry("keepAlive", "60s")
                .containsEntry("growth", "queue-first")
                .containsEntry("prestart", false)
                .containsEntry("runTimeout", "none")
                .containsEntry("deadline", "none")
                .containsEntry("inheritDeadline", false)
                .doesNotContainKey("stopPeriodicOnFailure");
    }

    @Test
    void showsThreadsQueueAndOutcomesAndReadingResetsNothing() {
        ManagedExecutor mail = app.pool("mail");
        try (var unused = new Blockage(mail, 1, 2)) {
            assertThatThrownBy(() -> mail.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);

            var busy = app.get("/actuator/executors/mail");
            assertThat(busy.at("threads")).isEqualTo(Map.of("size", 1, "active", 1, "largest", 1, "limit", 1));
            assertThat(busy.at("queue"))
                    .asInstanceOf(MAP)
                    .containsEntry("size", 2)
                    .containsEntry("remaining", 0);
        }
        mail.runAsync(() -> {
            throw new IllegalStateException("no such mailbox");
        });
        awaitQuiet(mail);

        var first = app.get("/actuator/executors/mail");
        assertThat(first.at("tasks"))
                .asInstanceOf(MAP)
                .containsAllEntriesOf(
                        Map.of("submitted", 5, "succeeded", 3, "failed", 1, "rejected", 1, "timedOut", 0));
        assertThat(first.at("runTime.count")).isEqualTo(4);
        List<Integer> buckets = JsonPath.read(first.body(), "runTime.buckets[*].count");
        assertThat(buckets.stream().reduce(Integer::sum)).hasValue(4);
        assertThat(first.at("waitTime.p99Ms")).asInstanceOf(DOUBLE).isPositive();

        var second = app.get("/actuator/executors/mail");
        for (String part : List.of("tasks", "waitTime", "runTime")) {
            assertThat(second.at(part)).isEqualTo(first.at(part));
        }
    }

    @Test
    void findsAPoolWhoseNameNeedsEscaping() {
        String path = "/actuator/executors/B%C3%BCro%20reports.v2";

        assertThat(app.get(path).at("name")).isEqualTo("Büro reports.v2");
        assertThat(app.post(path, "{\"queueCapacity\": 7}").at("after.queueCapacity"))
                .isEqualTo(7);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/actuator/executors/nope", "/actuator/executors/orders/a/b"})
    void anUnknownPoolIsNotFound(String path) {
        assertThat(app.get(path).status()).isEqualTo(404);
        assertThat(app.post(path, "{\"maxSize\": 9}").status()).isEqualTo(404);
        assertThat(app.delete(path).status()).isEqualTo(404);
    }

    @Test
    void aWriteAppliesTogetherAndAnswersWithBothSides(CapturedOutput log) {
        var response = app.post(ORDERS, """
                {"coreSize": 8, "maxSize": 16, "keepAlive": "5m", "rejectionPolicy": "caller-runs"}""");

        assertThat(response.status()).isEqualTo(200);
        assertThat(response.at("before.coreSize")).isEqualTo(2);
        assertThat(response.at("after.coreSize")).isEqualTo(8);
        assertThat(app.pool("orders").settings())
                .extracting(
                        PoolSettings::coreSize,
                        PoolSettings::maxSize,
                        PoolSettings::keepAlive,
                        PoolSettings::rejectionPolicy,
                        PoolSettings::queueCapacity)
                .containsExactly(8, 16, Duration.ofMinutes(5), RejectionPolicy.CALLER_RUNS, 10);
        assertThat(log).contains("Pool 'orders' changed by an anonymous caller: core-size 2 -> 8");
    }

    @Test
    void overridesAreShownUntilADeleteUndoesThem() {
        app.post(ORDERS, "{\"maxSize\": 9, \"coreSize\": 2}");
        assertThat(app.get(ORDERS).at("overridden")).isEqualTo(List.of("maxSize"));
        assertThat(app.get(ORDERS).at("configured")).isEqualTo(Map.of("maxSize", 4));

        var response = app.delete(ORDERS);

        assertThat(response.at("before.maxSize")).isEqualTo(9);
        assertThat(response.at("after.maxSize")).isEqualTo(4);
        assertThat(app.get(ORDERS).at("overridden")).asInstanceOf(LIST).isEmpty();
    }

    @Test
    void takesKeysAndValuesAsPeopleTypeThem() {
        app.post(ORDERS, """
                {"max-size": " 2N+4 ", "QUEUE_CAPACITY": "50", "rejectionPolicy": "CallerRunsPolicy"}""");

        PoolSettings settings = app.pool("orders").settings();
        assertThat(settings.maxSize()).isEqualTo(2 * Runtime.getRuntime().availableProcessors() + 4);
        assertThat(settings.queueCapacity()).isEqualTo(50);
        assertThat(settings.rejectionPolicy()).isEqualTo(RejectionPolicy.CALLER_RUNS);
    }

    @Test
    void takesBackTheSettingsThatItShows() {
        String shown = JsonPath.parse(app.get(ORDERS).at("settings")).jsonString();

        var response = app.post(ORDERS, shown);

        assertThat(response.status()).isEqualTo(200);
        assertThat(response.at("after")).isEqualTo(response.at("before"));
    }

    @Test
    void nullLiftsALimit() {
        assertThat(app.post(ORDERS, "{\"downAfterStall\": \"2m\"}").at("after.downAfterStall"))
                .isEqualTo("2m");
        assertThat(app.post(ORDERS, "{\"downAfterStall\": null}").at("after.downAfterStall"))
                .isEqualTo("none");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "coreSize": 5                  | coreSize         | max-size, which is 4
            "maxSize": 1                   | maxSize          | at least core-size
            "maxSize": 10001               | maxSize          | from 1 to 10000
            "maxSize": 99999999999         | maxSize          | limit
            "maxSize": 8.5                 | maxSize          | whole number
            "maxSize": null                | maxSize          | max-size
            "keepAlive": 60                | keepAlive        | needs a unit
            "rejectionPolicy": "drop"      | rejectionPolicy  | abort, caller-runs
            "corePoolSize": 3              | corePoolSize     | the keys are type, threads, core-size
            "name": "mail"                 | name             | unknown key
            "queue-capacity": 30           | queue-capacity   | given twice
            "threadNamePrefix": "x-"       | threadNamePrefix | restart
            "stopPeriodicOnFailure": true  | stopPeriodicOnFailure | does not apply
            """)
    void aBadWriteNamesTheFieldAndChangesNothing(String json, String field, String reason) {
        PoolSettings before = app.pool("orders").settings();

        var response = app.post(ORDERS, "{\"queueCapacity\": 20, " + json + "}");

        assertThat(response.status()).isEqualTo(400);
        assertThat(response.at("field")).isEqualTo(field);
        assertThat((String) response.at("message")).contains(reason);
        assertThat(app.pool("orders").settings()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{}", "{\"maxSize\": ", "[8]", "{\"settings\": {\"maxSize\": 8}}"})
    void aBodyThatHoldsNoSettingsIsRefused(String body) {
        assertThat(app.post(ORDERS, body).status()).isEqualTo(400);
    }

    @ParameterizedTest
    @ValueSource(strings = {"name", "poolPath"})
    void neitherBodyNorQueryRedirectsAWrite(String field) {
        PoolSettings before = app.pool("mail").settings();

        app.post(ORDERS, "{\"" + field + "\": \"mail\", \"maxSize\": 9}");
        app.post(ORDERS + "?" + field + "=mail", "{\"maxSize\": 9}");

        assertThat(app.pool("mail").settings()).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            application/x-www-form-urlencoded | maxSize=9
            multipart/form-data; boundary=b   | --b--
            text/plain                        | {"maxSize": 9}
            text/plain                        | ''
            """)
    void whatAFormCanSendChangesNothing(String contentType, String body) {
        var response = app.send("POST", ORDERS + "?maxSize=9", body, "Content-Type", contentType);

        assertThat(response.status()).isBetween(400, 415);
        assertThat(app.pool("orders").settings().maxSize()).isEqualTo(4);
    }

    @Test
    void aPostWithNoContentTypeChangesNothing() {
        assertThat(app.send("POST", ORDERS + "?maxSize=9", "").status()).isEqualTo(415);
        assertThat(app.pool("orders").settings().maxSize()).isEqualTo(4);
    }

    @Test
    void aScrapeTakesOneSnapshotOfAPoolAndLeavesNothingStale() {
        var snapshots = new AtomicInteger();
        var pool = new ForwardingExecutor(
                ManagedExecutor.builder("counted").maxSize(3).build()) {
            @Override
            public PoolSnapshot snapshot() {
                snapshots.incrementAndGet();
                return super.snapshot();
            }
        };
        app.context().getBean(ExecutorRegistry.class).register(pool);

        assertThat(app.get("/actuator/prometheus").body()).contains("executor_pool_max_threads{name=\"counted\"} 3.0");
        assertThat(snapshots).hasValue(1);

        app.post("/actuator/executors/counted", "{\"maxSize\": 5}");
        assertThat(app.get("/actuator/prometheus").body()).contains("executor_pool_max_threads{name=\"counted\"} 5.0");
    }

    @Test
    void sizingIsShownWithItsArithmeticOnlyWhenThePoolHasSome() {
        var sizing = new SizingValues(200, 0.02, null);
        var pool = new ForwardingExecutor(ManagedExecutor.builder("sized").build()) {
            @Override
            public Diagnosis diagnose() {
                return new DiagnosisValues(List.of(), List.of(), List.of(), sizing, List.of(), List.of());
            }
        };
        app.context().getBean(ExecutorRegistry.class).register(pool);

        assertThat(app.get("/actuator/executors/sized").at("diagnosis.sizing"))
                .asInstanceOf(MAP)
                .doesNotContainKey("threads")
                .containsEntry("busyThreads", 4.0)
                .containsEntry("arithmetic", "200.0 tasks/s x 20.00 ms = 4.0 busy threads.");
        assertThat(app.get(ORDERS).at("diagnosis")).asInstanceOf(MAP).doesNotContainKey("sizing");
    }

    @Test
    void aBrowserGetsThePageAndCurlGetsJson() {
        var page = app.get("/actuator/executors", "Accept", "text/html,application/xml;q=0.9,*/*;q=0.8");

        assertThat(page.contentType()).startsWith("text/html");
        assertThat(page.body()).contains("data-writable=\"true\"").doesNotContain("{{");
        assertThat(app.get("/actuator/executors", "Accept", "*/*").contentType())
                .contains("json");
    }

    @Test
    void aTrailingSlashChangesNothingAndAPoolIsJsonForEveryClient() {
        assertThat(app.get("/actuator/executors/", "Accept", "text/html").body())
                .contains("src=\"./assets/main.js\"");
        assertThat(app.get("/actuator/executors/", "Accept", "*/*").at("executors.orders.name"))
                .isEqualTo("orders");
        assertThat(app.get(ORDERS, "Accept", "text/html, */*;q=0.2").at("name")).isEqualTo("orders");
        assertThat(app.get(ORDERS, "Accept", "*/*").contentType()).contains("actuator");
    }

    @Test
    void aPathOfTwoSegmentsIsNotTakenForAFileOfThePage() {
        var response = app.get("/actuator/executors/eu/orders", "Accept", "*/*");

        assertThat(response.at("message")).isEqualTo("No pool is named 'eu/orders'");
    }

    @Test
    void theListSaysWhenTheApplicationStarted() {
        assertThat(app.get("/actuator/executors").at("startedAt"))
                .isEqualTo(Instant.ofEpochMilli(app.context().getStartupDate()).toString());
    }

    @ParameterizedTest
    @CsvSource({
        "main.js,           200, text/javascript",
        "uPlot.iife.min.js, 200, text/javascript",
        "page.css,          200, text/css",
        "icon.svg,          200, image/svg+xml",
        "missing.js,        404, ''",
        "uPlot.LICENSE,     404, ''"
    })
    void servesThePagesFilesAndNoOthers(String file, int status, String contentType) {
        var response = app.get("/actuator/executors/assets/" + file, "Accept", "*/*");

        assertThat(response.status()).isEqualTo(status);
        assertThat(response.contentType()).startsWith(contentType);
    }
}
