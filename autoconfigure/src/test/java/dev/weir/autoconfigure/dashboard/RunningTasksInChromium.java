package dev.weir.autoconfigure.dashboard;

import static dev.weir.autoconfigure.testing.Blockage.awaitQuiet;
import static dev.weir.autoconfigure.testing.WebApp.WRITABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.ManagedExecutor;
import dev.weir.TaskRule;
import dev.weir.autoconfigure.testing.Blockage;
import dev.weir.autoconfigure.testing.Logins;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.openqa.selenium.Keys;
import org.slf4j.MDC;
import org.springframework.boot.WebApplicationType;

/** The table of running tasks, and cancelling one. */
class RunningTasksInChromium extends InBrowser {

    private static final String TENANTS = "weir.endpoint.mdc-keys=tenant";
    private static final String OPEN = "#running summary";

    private final CountDownLatch release = new CountDownLatch(1);

    @ParameterizedTest
    @EnumSource(names = {"SERVLET", "REACTIVE"})
    void cancelsTheChosenTaskBehindALoginAndOnlyAfterAsking(WebApplicationType stack) throws InterruptedException {
        try (var app = start(stack, List.of(Logins.on(stack)), Stream.of(WRITABLE, TENANTS))) {
            Future<?> older = hold(app.pool("orders"), "Report.export", "acme");
            Future<?> younger = hold(app.pool("orders"), "Mail.send", "globex");
            browser.open(app.url(PAGE));
            logIn();
            browser.click(OPEN);
            browser.sees("#running tbody tr", "Report.export", "tenant=acme", "orders-1");

            browser.click("#running tr:nth-child(2) [name=cancel]");
            assertThat(browser.answer(false)).contains("Mail.send", "tenant=globex");
            browser.click("#running [name=cancel]");
            assertThat(browser.answer(true)).contains("Report.export", "tenant=acme");

            browser.sees("#outcome", "Cancelled Report.export");
            await().until(older::isCancelled);
            assertThat(younger).isNotDone();
            browser.stopsSeeing("#running", "Report.export");
            assertThat(browser.errors()).isEmpty();
            release.countDown();
        }
    }

    @Test
    void aTaskThatEndsWhileThePageAsksIsReportedAndItsSuccessorRunsOn() throws InterruptedException {
        try (var app = start(WRITABLE, "weir.pools.single.max-size=1")) {
            ManagedExecutor pool = app.pool("single");
            hold(pool, "pack", "acme");
            browser.open(app.url(PAGE + "#single"));
            browser.click(OPEN);
            browser.click("#running [name=cancel]");

            release.countDown();
            awaitQuiet(pool);
            try (var unused = new Blockage(pool.named("ship"), 1, 0)) {
                browser.answer(true);

                browser.sees("#outcome", "Nothing was cancelled: pack", "already ended");
                browser.sees("#running", "ship");
                assertThat(app.get(PAGE + "/single").at("tasks.cancelled")).isEqualTo(0);
            }
        }
    }

    @Test
    void aStackOpensUsersTextStaysTextAndANameIsCappedFromItsRow() throws IOException, InterruptedException {
        try (var app = start(WRITABLE, TENANTS, "weir.endpoint.show-details=true")) {
            hold(app.pool("orders"), "ReportService.exportMonthlyStatement", "acme");
            hold(app.pool("orders"), MARKUP, MARKUP);
            browser.open(app.url(PAGE));
            browser.click(OPEN);

            browser.click("#running .entry summary");

            browser.sees("#running", "RunningTasksInChromium.java", "tenant=" + MARKUP);
            assertThat(browser.script("return document.getElementById('injected')"))
                    .isNull();
            browser.screenshot("running");
            for (int width : List.of(1280, 390)) {
                browser.emulateDevice(width, 740);
                assertThat(browser.overflow("#running .scrolls"))
                        .as("at %d", width)
                        .isZero();
            }

            browser.click("#running [name=rule]");
            browser.type("#rule [name=maxActive]", "1" + Keys.ENTER);

            browser.sees("#running", "max-active 1");
            assertThat(app.pool("orders").settings().tasks())
                    .isEqualTo(Map.of("ReportService.exportMonthlyStatement", new TaskRule(null, 1)));
            browser.screenshot("running-phone");
            release.countDown();
        }
    }

    @Test
    void aLongFrameDoesNotWidenThePageWhereverItIsShown() {
        try (var app = start(WRITABLE)) {
            browser.open(app.url(PAGE + "?running#orders"));
            browser.script("""
                    const frame = 'com.example.' + 'orders.'.repeat(40) + 'Repository.find(Repository.java:1)';
                    const tasks = [{id: '1', name: 'find', thread: 'orders-1', ageMs: 1, stack: [frame]}];
                    const real = fetch;
                    window.fetch = async (url, request) => {
                      const body = url.endsWith('/tasks') ? {total: 1, tasks} : await (await real(url, request)).json();
                      if (body.diagnosis) {
                        body.diagnosis.sizing = {busyThreads: 1, arithmetic: `They wait at ${frame}.`};
                        body.findings = [{kind: 'stuck', since: 0, evidence: frame, advice: '', running: tasks, queued: []}];
                      }
                      return Response.json(body);
                    };
                    """);
            browser.sees("#sizing", "Repository.java");
            browser.sees("#running", "orders-1");
            browser.script("document.querySelectorAll('details').forEach(details => details.open = true)");

            for (int width : List.of(1440, 390)) {
                browser.emulateDevice(width, 740);
                await().untilAsserted(() ->
                        assertThat(browser.overflow("html")).as("at %d", width).isZero());
            }
        }
    }

    @Test
    void aReadOnlyPageListsTheOldestHundredAndOffersNoAction() {
        try (var app = start("weir.pools.wide.max-size=120");
                var unused = new Blockage(app.pool("wide"), 120, 0)) {
            browser.open(app.url(PAGE + "#wide"));

            browser.click(OPEN);

            browser.sees("#running", "the oldest 100 of 120", "weir.endpoint.show-details=true");
            assertThat(browser.script("return document.querySelectorAll('#running button').length"))
                    .isEqualTo(0L);
        }
    }

    /** Returns once the task runs. It ends when it is released or interrupted. */
    private Future<?> hold(ManagedExecutor pool, String name, String tenant) throws InterruptedException {
        var started = new CountDownLatch(1);
        try (var unused = MDC.putCloseable("tenant", tenant)) {
            Future<?> future = pool.named(name).submit(() -> {
                started.countDown();
                release.await();
                return null;
            });
            started.await();
            return future;
        }
    }
}
