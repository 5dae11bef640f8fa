package dev.weir.autoconfigure.dashboard;

import static dev.weir.autoconfigure.testing.WebApp.WRITABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import dev.weir.ManagedExecutor;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A pool that finds its own limit. */
class AdaptiveInChromium extends InBrowser {

    private static final String DB = PAGE + "/db";

    private final AtomicBoolean loaded = new AtomicBoolean(true);
    private final Semaphore connections = new Semaphore(5, true);

    @Test
    void theFormTurnsAdaptiveOnAndTheLimitIsDrawnOnlyFromThen() {
        try (var app = start(WRITABLE, "weir.pools.db.max-size=200")) {
            browser.open(app.url(PAGE + "#db"));
            browser.sees("#chart-threads", "max 200");
            assertThat(browser.text("#chart-threads")).doesNotContain("limit");
            assertThat(drawsTheLimit()).isFalse();

            browser.find("[name=adaptive]").sendKeys("true");
            browser.click("[name=apply]");

            browser.sees("#outcome", "adaptive false → true");
            browser.sees("#permanent", "adaptive: true");
            browser.sees("#chart-threads", "limit " + app.get(DB).at("threads.limit"));
            await().until(this::drawsTheLimit);
            assertThat(browser.errors()).isEmpty();
        }
    }

    @Test
    void theChangesOfTheLimitAreListedNewestFirstWithTheirReasons() throws IOException {
        try (var app = start("weir.pools.db.max-size=200", "weir.pools.db.adaptive=true")) {
            browser.open(app.url(PAGE + "#db"));
            browser.sees("#decisions", "Changes of the limit");
            browser.sees("#sizing", "This pool finds its own size.");
            try {
                IntStream.range(0, 100).forEach(i -> keepOneTaskIn(app.pool("db")));
                await().atMost(Duration.ofSeconds(60))
                        .until(() -> (int) app.get(DB).at("diagnosis.decisions.length()") >= 3);
                browser.sees("#sizing", "This load would keep", "busy threads.");
            } finally {
                loaded.set(false);
            }

            await().untilAsserted(() -> {
                List<Map<String, Object>> decisions = JsonPath.read(app.get(DB).body(), "diagnosis.decisions");
                assertThat(browser.text("#decisions"))
                        .containsSubsequence(decisions.stream()
                                .map(made -> made.get("from") + " → " + made.get("to") + "\n" + made.get("reason"))
                                .toList());
            });
            browser.emulateDevice(1440, 1300);
            browser.screenshot("adaptive");
        }
    }

    /** Only five tasks get anywhere at once, so the limit comes down. */
    private void keepOneTaskIn(ManagedExecutor pool) {
        pool.named("Orders.find").execute(() -> {
            connections.acquireUninterruptibly();
            LockSupport.parkNanos(20_000_000);
            connections.release();
            if (loaded.get()) {
                keepOneTaskIn(pool);
            }
        });
    }

    /** The limit's violet is the only colour of the chart that has more red than green. */
    private boolean drawsTheLimit() {
        return (Boolean) browser.script("""
                const canvas = document.querySelector('#chart-threads canvas');
                // Chromium warns of a canvas that is read often, so this reads a copy.
                const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
                copy.drawImage(canvas, 0, 0);
                const {data} = copy.getImageData(0, 0, canvas.width, canvas.height);
                return data.some((red, at) => at % 4 === 0 && data[at + 3] > 200 && red - data[at + 1] > 10);
                """);
    }
}
