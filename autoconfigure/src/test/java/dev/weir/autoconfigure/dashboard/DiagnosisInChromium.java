package dev.weir.autoconfigure.dashboard;

import static dev.weir.autoconfigure.testing.WebApp.WRITABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.testing.Blockage;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;

/** What the page says of who holds a pool, and who waits. */
class DiagnosisInChromium extends InBrowser {

    private static final String DISCARD = "weir.pools.orders.rejection-policy=discard";

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void tasksBehindAKeyHaveAnAgeAndTheKeyShowsOnlyWithDetails(boolean details) throws IOException {
        try (var app = start("weir.endpoint.show-details=" + details);
                var unused = new Blockage(app.pool("orders").named("pack").serial("ann" + MARKUP), 1, 2)) {
            browser.emulateDevice(390, 740);
            browser.open(app.url(PAGE + "?running#orders"));

            browser.sees("#running", "pack", details ? "serial key ann" + MARKUP : "serial keys are shown only with");
            await().atMost(Duration.ofSeconds(20))
                    .untilAsserted(
                            () -> assertThat(browser.text("#heading")).containsPattern("Oldest queued\\s+[\\d.]+ s"));
            assertThat(browser.text("body").contains("ann<")).isEqualTo(details);
            assertThat(browser.isInView("#running tbody tr")).isTrue();
            browser.screenshot("serial-phone-" + details);
        }
    }

    @Test
    void aPoolWithACapAndNoGroupsListsNone() {
        try (var app = start(DISCARD, "weir.pools.orders.tasks.pack.max-active=1");
                var unused = new Blockage(app.pool("orders").named("pack"), 1, 20)) {
            browser.open(app.url(PAGE));

            browser.sees("#task-names", "pack");

            assertThat(browser.text("#diagnosis")).doesNotContain("Heaviest groups");
        }
    }

    @Test
    void aGroupHasOneRowWhateverItsCapsAndIsLimitedFromTheForm() {
        try (var app = start(
                        WRITABLE,
                        "weir.endpoint.show-details=true",
                        "weir.pools.shared.max-size=4",
                        "weir.pools.shared.tasks.pack.max-active=1");
                var capped = new Blockage(app.pool("shared").group("acme").named("pack"), 1, 0);
                var free = new Blockage(
                        task -> app.pool("shared").group("acme").named("ship").execute(task), 1, 0)) {
            browser.open(app.url(PAGE + "#shared"));

            browser.sees("#groups", "acme\tnormal\t2");
            assertThat(browser.text("#groups")).containsOnlyOnce("acme");

            browser.click("#editor summary");
            browser.type("[name=maxActivePerGroup]", "3" + Keys.ENTER);
            browser.sees("#outcome", "max-active-per-group none → 3");
            browser.sees("#yaml", "max-active-per-group: 3");
            browser.type("[name=maxActivePerGroup]", "none" + Keys.ENTER);
            browser.sees("#outcome", "max-active-per-group 3 → none");
        }
    }

    @Test
    void aPoolThatStaysFullNamesWhoHoldsItNow() throws IOException {
        var turns = new Semaphore(0);
        try (var app = start(DISCARD)) {
            ManagedExecutor pool = app.pool("orders");
            browser.open(app.url(PAGE));
            try {
                var headings = new ArrayList<String>();
                for (String cause : List.of("Report.export", "Mail.send")) {
                    await().atMost(Duration.ofSeconds(60)).untilAsserted(() -> {
                        turns.release();
                        for (int i = 0; i < 10; i++) {
                            pool.named(cause).execute(turns::acquireUninterruptibly);
                        }
                        assertThat(browser.text("#saturations .entry")).contains("until now", "Running: 2 " + cause);
                        assertThat(browser.text(".finding[data-key=saturated] > p"))
                                .contains(cause);
                        assertThat(browser.text(".finding[data-key=saturated] h2"))
                                .contains("since")
                                .isNotIn(headings);
                    });
                    headings.add(browser.text(".finding[data-key=saturated] h2"));
                }
                browser.screenshot("full");
            } finally {
                turns.release(100);
            }
        }
    }

    @Test
    void probesLeaveTheFirstChangeOfTheLimitInTheList() {
        var loaded = new AtomicBoolean(true);
        try (var app = start("weir.pools.db.max-size=64", "weir.pools.db.adaptive=true")) {
            browser.open(app.url(PAGE + "#db"));
            try {
                var connections = new Semaphore(8, true);
                for (int client = 0; client < 100; client++) {
                    query(app.pool("db"), connections, loaded);
                }
                await().atMost(Duration.ofSeconds(60))
                        .until(() -> browser.text("#decisions").contains("→"));
                String first = browser.text("#decisions .entry:last-child");

                await().during(Duration.ofSeconds(20))
                        .atMost(Duration.ofSeconds(40))
                        .until(() -> browser.text("#decisions").contains(first));
            } finally {
                loaded.set(false);
            }
        }
    }

    /** One client of a database, which sends its next query when this one ends. */
    private static void query(ManagedExecutor pool, Semaphore connections, AtomicBoolean loaded) {
        pool.execute(() -> {
            connections.acquireUninterruptibly();
            LockSupport.parkNanos(20_000_000);
            connections.release();
            if (loaded.get()) {
                query(pool, connections, loaded);
            }
        });
    }
}
