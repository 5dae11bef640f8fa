package dev.weir.autoconfigure.dashboard;

import static dev.weir.autoconfigure.testing.WebApp.WRITABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.testing.Blockage;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.slf4j.MDC;

/** The common incidents, each on a real pool: its card and its finding name the trouble and the cause. */
class FindingsInChromium extends InBrowser {

    @Test
    void aFailingNameShowsWithTheTenantsThatItFailedFor() throws IOException {
        try (var app = start("weir.endpoint.mdc-keys=tenant,requestId")) {
            browser.open(app.url(PAGE));

            repeatUntilTheCardSays("failing", () -> {
                for (String tenant : List.of("acme", "globex", MARKUP)) {
                    try (var unused = MDC.putCloseable("tenant", tenant)) {
                        fail(app.pool("orders"), "Payments.charge");
                    }
                }
            });

            browser.sees(".finding.bad[data-key=failing]", "Failing", "Payments.charge");
            browser.sees("#failures .mdc", "tenant: ", "acme", "globex", MARKUP);
            assertThat(browser.text("#failures")).doesNotContain("requestId");
            assertThat(browser.script("return document.getElementById('injected')"))
                    .isNull();
            browser.screenshot("failing");
        }
    }

    @Test
    void stuckWorkersLeadToTheRunningTasks() throws IOException {
        try (var app = start(WRITABLE, "weir.pools.lookups.max-size=8");
                var unused = Blockage.unusual(app.pool("lookups").named("Stock.find"), 7, 0)) {
            ManagedExecutor prices = app.pool("lookups").named("Price.find");
            browser.emulateDevice(1280, 720);
            browser.open(app.url(PAGE + "#lookups"));

            for (int task = 0; task < 100; task++) {
                prices.execute(() -> LockSupport.parkNanos(100_000_000)); // The last thread cannot keep up.
            }

            browser.sees("#pools", "stuck");

            browser.sees(".finding.bad[data-key=stuck]", "Stuck", "Stock.find");
            browser.screenshot("stuck");
            browser.click("[name=show-running]");
            browser.sees("#running", "Stock.find");
            assertThat(browser.isInView("#running [name=cancel]")).isTrue();
        }
    }

    @Test
    void aGrowingBacklogShows() throws IOException {
        var turns = new Semaphore(0);
        try (var app = start("weir.pools.mail.max-size=1", "weir.pools.mail.queue-capacity=5000")) {
            ManagedExecutor mail = app.pool("mail").named("Mail.send");
            browser.open(app.url(PAGE + "#mail"));
            try {
                repeatUntilTheCardSays("backlog", () -> {
                    mail.execute(turns::acquireUninterruptibly);
                    mail.execute(turns::acquireUninterruptibly);
                    turns.release();
                });

                browser.sees(".finding[data-key=backlog]", "Backlog", "Mail.send");
                browser.screenshot("backlog");
            } finally {
                turns.release(5000);
            }
        }
    }

    @Test
    void settingSlowTaskAfterInTheFormRaisesAFindingThatClearsWithTheTask() throws IOException {
        try (var app = start(WRITABLE, "weir.endpoint.mdc-keys=tenant")) {
            browser.open(app.url(PAGE));

            browser.type("[name=slowTaskAfter]", "500ms" + Keys.ENTER);

            browser.sees("#outcome", "slow-task-after none → 500ms");
            browser.sees("#permanent", "slow-task-after: 500ms");
            try (var tenant = MDC.putCloseable("tenant", "acme");
                    var unused = new Blockage(app.pool("orders").named("Report.export"), 1, 0)) {
                browser.sees("#pools", "slow task");
                browser.click(".finding summary");
                browser.sees(".finding[data-key=slow-task]", "Slow task", "Report.export on orders-1", "tenant=acme");
                browser.screenshot("slow-task");
            }
            browser.stopsSeeing("#pools", "slow task");
        }
    }

    private void repeatUntilTheCardSays(String kind, Runnable load) {
        await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(50))
                .untilAsserted(() -> {
                    load.run();
                    assertThat(browser.text("#pools [aria-current] .badges")).contains(kind);
                });
    }
}
