package dev.weir.autoconfigure.dashboard;

import static dev.weir.autoconfigure.testing.Blockage.awaitQuiet;
import static dev.weir.autoconfigure.testing.WebApp.WRITABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.LIST;
import static org.awaitility.Awaitility.await;
import static org.springframework.boot.WebApplicationType.REACTIVE;
import static org.springframework.boot.WebApplicationType.SERVLET;

import com.jayway.jsonpath.JsonPath;
import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.testing.Blockage;
import dev.weir.autoconfigure.testing.Logins;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.MDC;
import org.springframework.boot.WebApplicationType;

/** What the dashboard shows, wherever the endpoint is. */
class DashboardInChromium extends InBrowser {

    static Stream<Arguments> securedApplications() {
        String otherBase = "management.endpoints.web.base-path=/ops";
        return Stream.of(
                Arguments.of(SERVLET, "/shop/ops/executors", List.of(otherBase, "server.servlet.context-path=/shop")),
                Arguments.of(
                        SERVLET,
                        "/actuator/in/pools",
                        List.of(Logins.SINGLE_PAGE, "management.endpoints.web.path-mapping.executors=in/pools")),
                Arguments.of(SERVLET, PAGE, List.of("management.server.port=0", "management.server.address=127.0.0.1")),
                Arguments.of(REACTIVE, "/ops/executors", List.of(otherBase)));
    }

    @ParameterizedTest
    @MethodSource("securedApplications")
    void resizesAndRevertsBehindALoginWithCsrfOn(WebApplicationType stack, String path, List<String> properties) {
        try (var app =
                start(stack, List.of(Logins.on(stack)), Stream.concat(properties.stream(), Stream.of(WRITABLE)))) {
            browser.open(app.url(path));
            logIn();
            browser.sees("h1", "orders");
            assertThat(browser.errors()).isEmpty();

            browser.type("[name=maxSize]", "12");
            browser.click("[name=apply]");

            browser.sees("#outcome", "max-size 2 → 12");
            assertThat(app.pool("orders").settings().maxSize()).isEqualTo(12);
            browser.sees("#permanent", "weir:\n  pools:\n    orders:\n      core-size: ", "max-size: 12");
            await().until(() -> browser.find("[name=revert]").isEnabled());

            browser.click("[name=revert]");

            browser.sees("#outcome", "max-size 12 → 2");
            assertThat(browser.script("return performance.getEntriesByType('resource').map(entry => entry.name)"))
                    .asInstanceOf(LIST)
                    .isNotEmpty()
                    .allMatch(url -> url.toString().startsWith(app.url(path)));
        }
    }

    @Test
    void blockedCallbacksShowWithTheirStacksAndInTheMetrics() {
        var release = new CompletableFuture<Void>();
        try (var app = start("weir.endpoint.show-details=true", "weir.pools.orders.rejection-policy=discard-oldest");
                var unused = new Blockage(app.pool("orders"), 2, 0)) {
            try {
                // Each task evicts an earlier one, whose callback then holds one of the 1,024 threads.
                for (int i = 0; i < 1100; i++) {
                    app.pool("orders").named("quote").runAsync(() -> {}).exceptionally(evicted -> release.join());
                }
                browser.open(app.url(PAGE));

                browser.sees("#pools", "callbacks blocked");
                browser.script("document.querySelectorAll('#findings details').forEach(each => each.open = true)");
                browser.sees("#findings", "quote on weir-callback-orders", "DashboardInChromium.java");
                assertThat(browser.text(".finding[data-key=callbacks-blocked]")).doesNotContain("Show running tasks");
                assertThat(app.get("/actuator/prometheus").body())
                        .contains("weir_findings{kind=\"callbacks-blocked\",name=\"orders\"} 1.0");
            } finally {
                release.complete(null);
            }
        }
    }

    @Test
    void chartsFollowTheLoadAndAReadOnlyPageHasNoButtons() throws IOException {
        try (var app = start()) {
            browser.open(app.url(PAGE));
            browser.sees("#settings", "Read-only");

            await().atMost(Duration.ofSeconds(20)).untilAsserted(() -> {
                app.pool("orders")
                        .named("pack")
                        .runAsync(() -> LockSupport.parkNanos(30_000_000))
                        .join();
                assertThat(browser.text("#chart-run")).containsPattern("p50 [3-4]\\d(\\.\\d)? ms");
                assertThat(browser.text("#chart-outcomes")).containsPattern("done [1-9]");
            });

            browser.sees("#task-names", "pack");
            assertThat(browser.script("return document.querySelectorAll('main :is(button, input:enabled)').length"))
                    .isEqualTo(0L);
            assertThat(browser.errors()).isEmpty();
            browser.screenshot("calm");
        }
    }

    @Test
    void troubleIsShownAndUsersTextStaysText() throws IOException {
        try (var app = start("weir.endpoint.show-details=true", WRITABLE)) {
            ManagedExecutor orders = app.pool("orders");
            register(app, "z" + MARKUP);
            orders.named(MARKUP).runAsync(() -> {
                throw new IllegalStateException(MARKUP);
            });
            awaitQuiet(orders);
            browser.open(app.url(PAGE));

            try (var unused = Blockage.unusual(orders.named(MARKUP), 2, 3)) {
                assertThatThrownBy(() -> orders.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
                browser.sees("#pools", "stalled", "z" + MARKUP);
                browser.click(".finding.bad > details > summary");
                browser.click(".finding.bad .entry > summary");

                browser.sees("#findings", MARKUP, "Blockage.holdTheThread");
                browser.sees("#failures", "IllegalStateException in " + MARKUP + "\n" + MARKUP);
                browser.sees("#saturations", MARKUP);
                browser.screenshot("stalled");
            }
            browser.click("#pools a[href^='#z']");
            browser.sees("h1", MARKUP);
            browser.type("[name=maxSize]", "500");
            browser.click("[name=apply]");
            browser.sees("#outcome", MARKUP);
            browser.sees("#permanent", "change the code");

            assertThat(browser.script("return document.getElementById('injected')"))
                    .isNull();
            assertThat(browser.errors()).isEmpty();
        }
    }

    @Test
    void theHeaviestGroupsAreListedAndOnlyListedKeysAreShown() {
        try (var app = start("weir.pools.orders.fair-by=mdc:tenant", "weir.endpoint.mdc-keys=tenant");
                var unused = new Blockage(app.pool("orders").group("ann@example.com"), 2, 0);
                var tenant = MDC.putCloseable("tenant", MARKUP)) {
            app.pool("orders").execute(() -> {});
            browser.open(app.url(PAGE));

            browser.sees("#groups", "hidden", MARKUP);
            assertThat(browser.text("#groups")).doesNotContain("ann@example.com");
            assertThat(browser.errors()).isEmpty();
        }
    }

    @Test
    void whileDetailsAreOffWhatPointsToStacksNamesTheSetting() {
        try (var app = start()) {
            fail(app.pool("orders"), "pack");
            try (var unused = Blockage.unusual(app.pool("orders").named("ship"), 2, 1)) {
                browser.open(app.url(PAGE));

                browser.sees("#findings", "Stalled", "weir.endpoint.show-details=true");
                browser.sees("#failures", "pack", "weir.endpoint.show-details=true");
            }
        }
    }

    @Test
    void refusedCountsTheOutcomesThatGrafanaDoes() throws IOException {
        List<String> queries = JsonPath.read(
                Files.readString(Path.of("../monitoring/grafana-dashboard.json")),
                "panels[?(@.title == 'Refused')].targets[0].expr");
        String[] inGrafana =
                queries.get(0).replaceFirst(".*outcome=~\"(.*?)\".*", "$1").split("\\|");
        try (var app = start()) {
            browser.open(app.url(PAGE));

            Object onThePage = browser.script("""
                    return import('./executors/assets/history.js').then(({refused}) =>
                        Object.keys(arguments[0]).filter(outcome => refused({[outcome]: 1}) > 0));
                    """, app.get(ORDERS).at("tasks"));

            assertThat(onThePage).asInstanceOf(LIST).containsExactlyInAnyOrder((Object[]) inGrafana);
        }
    }
}
