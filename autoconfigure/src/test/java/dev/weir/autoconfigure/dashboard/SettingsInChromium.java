package dev.weir.autoconfigure.dashboard;

import static dev.weir.autoconfigure.testing.WebApp.WRITABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.springframework.boot.WebApplicationType.SERVLET;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.springframework.web.util.ContentCachingResponseWrapper;

/** The form that changes a pool. */
class SettingsInChromium extends InBrowser {

    @Test
    void aBadValueIsExplainedAndWhatWasTypedSurvivesRefreshes() {
        try (var app = start(WRITABLE)) {
            browser.open(app.url(PAGE));
            browser.type("[name=keepAlive]", "90");
            browser.click("[name=apply]");
            browser.sees("#outcome", "needs a unit");

            app.pool("orders").reconfigure(settings -> settings.queueCapacity(77));
            browser.sees("#chart-queue", "capacity 77");

            assertThat(browser.find("[name=queueCapacity]").getDomProperty("value"))
                    .isEqualTo("77");
            assertThat(browser.find("[aria-invalid=true]").getDomProperty("value"))
                    .isEqualTo("90");
        }
    }

    @Test
    void turnsDeadlockRescueOff() {
        try (var app = start(WRITABLE)) {
            browser.open(app.url(PAGE));
            browser.click("#editor summary");
            assertThat(browser.find("[name=deadlockRescue]").getDomProperty("value"))
                    .isEqualTo("true");

            browser.find("[name=deadlockRescue]").sendKeys("false");
            browser.click("[name=apply]");

            browser.sees("#outcome", "deadlock-rescue true → false");
            browser.sees("#permanent", "orders:\n      deadlock-rescue: false");
            assertThat(app.pool("orders").settings().deadlockRescue()).isFalse();
        }
    }

    @Test
    void theYamlOffersOnlyWhatIsApplied() {
        try (var app = start(WRITABLE)) {
            app.post(ORDERS, "{\"queueCapacity\": 9}");
            browser.open(app.url(PAGE));

            browser.type("[name=keepAlive]", "90" + Keys.ENTER);

            browser.sees("#outcome", "needs a unit");
            assertThat(browser.text("#permanent")).contains("queue-capacity: 9").doesNotContain("keep-alive");
        }
    }

    @Test
    void aFieldThatWasTypedBackIsNotSentAndFollowsThePool() {
        try (var app = start(WRITABLE)) {
            browser.open(app.url(PAGE));
            browser.type("[name=queueCapacity]", "50");
            browser.type("[name=queueCapacity]", "3");

            app.post(ORDERS, "{\"queueCapacity\": 77}");
            browser.sees("#chart-queue", "capacity 77");
            browser.type("[name=keepAlive]", "2m" + Keys.ENTER);

            browser.sees("#outcome", "keep-alive 60s → 2m");
            assertThat(app.pool("orders").settings().queueCapacity()).isEqualTo(77);
            assertThat(browser.value("[name=queueCapacity]")).isEqualTo("77");
        }
    }

    @Test
    void anEditedFieldShowsTheValueThatSomeoneElseHasSet() {
        try (var app = start(WRITABLE)) {
            browser.open(app.url(PAGE));
            browser.type("[name=queueCapacity]", "50");

            app.post(ORDERS, "{\"queueCapacity\": 77}");

            browser.sees("#editor", "queue-capacity · now 77");
            assertThat(browser.value("[name=queueCapacity]")).isEqualTo("50");
        }
    }

    @Test
    void aSlowChangeShowsProgressIsSentOnceAndIsReportedAsApplied() throws IOException {
        try (var app = start(SERVLET, List.of(Gateway.class), Stream.of(WRITABLE))) {
            var gateway = app.context().getBean(Gateway.class);
            browser.open(app.url(PAGE));
            browser.type("[name=queueCapacity]", "50");

            browser.doubleClick("[name=apply]");
            browser.type("[name=keepAlive]", "2m" + Keys.ENTER);
            await().atMost(Duration.ofSeconds(20))
                    .until(() -> browser.text("#outcome").matches("(?s).*Waiting for the answer, ([6-9]|\\d\\d) s.*"));
            browser.screenshot("waiting");
            gateway.status.complete(200);

            browser.sees("#outcome", "queue-capacity 3 → 50");
            assertThat(gateway.writes).hasValue(1);
            assertThat(browser.value("[name=keepAlive]")).isEqualTo("2m");
        }
    }

    @Test
    void aLostAnswerIsNotTakenForARefusal() {
        try (var app = start(SERVLET, List.of(Gateway.class), Stream.of(WRITABLE))) {
            app.context().getBean(Gateway.class).status.complete(504);
            browser.open(app.url(PAGE));

            browser.type("[name=queueCapacity]", "50" + Keys.ENTER);

            browser.sees("#outcome", "504", "may have been applied");
            assertThat(browser.text("#permanent")).contains("queue-capacity: 50");
        }
    }

    @Test
    void theFormListsWhatItWillSendAlsoFromFieldsThatAreFoldedAway() throws IOException {
        try (var app = start(WRITABLE)) {
            browser.open(app.url(PAGE));
            browser.click("#editor summary");
            browser.type("[name=runTimeout]", "5s");
            browser.click("#editor summary");
            browser.type("[name=maxSize]", "7");

            assertThat(browser.text("#preview")).isEqualTo("Apply will send max-size 7, run-timeout 5s.");
            browser.screenshot("preview");

            browser.click("[name=apply]");
            browser.sees("#outcome", "run-timeout none → 5s");
            assertThat(browser.text("#preview")).isEmpty();
        }
    }

    @Test
    void aValueWhoseAnswerWasLostIsNotSentAgainWithTheNextChange() {
        try (var app = start(WRITABLE)) {
            browser.open(app.url(PAGE));
            browser.script("""
                    const real = fetch;
                    window.fetch = (url, request) => (request.body?.includes('50') ? Promise.reject(new Error()) : real(url, request));
                    """);
            browser.type("[name=queueCapacity]", "50" + Keys.ENTER);
            browser.sees("#outcome", "No answer came");

            browser.type("[name=keepAlive]", "2m" + Keys.ENTER);

            browser.sees("#outcome", "keep-alive 60s → 2m");
            assertThat(browser.value("[name=queueCapacity]")).isEqualTo("3");
        }
    }

    @Test
    void aPauseDuringAnotherChangeIsReportedAsNotSent() throws IOException {
        try (var app = start(SERVLET, List.of(Gateway.class), Stream.of(WRITABLE))) {
            browser.open(app.url(PAGE));
            browser.type("[name=queueCapacity]", "50");
            browser.doubleClick("[name=apply]");

            browser.click("[name=pause]");

            browser.sees("#outcome", "orders: Pause was not sent");
            app.context().getBean(Gateway.class).status.complete(200);
            browser.sees("#outcome", "queue-capacity 3 → 50", "orders: Pause was not sent");
            assertThat(browser.text("#outcome")).containsOnlyOnce("not sent");
            browser.emulateDevice(390, 900);
            browser.screenshot("not-sent-phone");
        }
    }

    /** Lets each write through, holds back its answer until it is given a status, and then answers with that. */
    static class Gateway implements Filter {

        final AtomicInteger writes = new AtomicInteger();
        final CompletableFuture<Integer> status = new CompletableFuture<>();

        @Override
        public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
                throws IOException, ServletException {
            if (((HttpServletRequest) request).getMethod().equals("GET")) {
                chain.doFilter(request, response);
                return;
            }
            writes.incrementAndGet();
            var held = new ContentCachingResponseWrapper((HttpServletResponse) response);
            chain.doFilter(request, held);
            held.setStatus(status.join());
            held.copyBodyToResponse();
        }
    }
}
