package dev.weir.autoconfigure.dashboard;

import static dev.weir.autoconfigure.testing.WebApp.WRITABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.autoconfigure.testing.Blockage;
import dev.weir.autoconfigure.testing.WebApp;
import java.io.IOException;
import java.net.URI;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The page stays open while its application stops and starts again. */
class OutageInChromium extends InBrowser {

    @Test
    void aRestartIsAnnouncedWithTheChangesThatItLostAndWriteAccessIsReadAgain() throws IOException {
        String samePort;
        try (var app = start(WRITABLE)) {
            samePort = portOf(app);
            browser.open(app.url(PAGE));
            browser.type("[name=queueCapacity]", "50" + Keys.ENTER);
            browser.sees("#outcome", "queue-capacity 3 → 50");
        }

        try (var unused = start(samePort)) {
            browser.sees("#notices", "restarted", "orders (queue-capacity 50 → 3)");
            browser.sees("#settings", "Read-only");
            assertThat(browser.text("#outcome")).isEmpty();
            assertThat(browser.text("#permanent")).isEmpty();
            assertThat(browser.value("[name=queueCapacity]")).isEqualTo("3");
            browser.screenshot("restarted");

            browser.click("[name=dismiss-restart]");
            assertThat(browser.text("#notices")).isEmpty();
        }

        try (var unused = start(samePort, WRITABLE)) {
            browser.sees("#notices", "restarted");
            browser.type("[name=queueCapacity]", "60" + Keys.ENTER);
            browser.sees("#outcome", "queue-capacity 3 → 60");
        }
    }

    @Test
    void theChartsLeaveAGapWhereTheApplicationWasDown() throws IOException {
        String samePort;
        try (var app = start();
                var unused = new Blockage(app.pool("orders"), 2, 0)) {
            samePort = portOf(app);
            browser.open(app.url(PAGE));
            await().until(() -> stretchesOfLines() == 1);
        }

        try (var app = start(samePort);
                var unused = new Blockage(app.pool("orders"), 2, 0)) {
            browser.sees("#notices", "restarted");

            await().until(() -> stretchesOfLines() == 2);
            browser.screenshot("gap");
        }
    }

    @Test
    void onAPhoneTheOutageIsInViewWhereverThePageIsScrolled() throws IOException {
        browser.emulateDevice(390, 740);
        try (var app = start(WRITABLE)) {
            IntStream.range(0, 10).forEach(i -> register(app, "pool-" + i));
            fail(app.pool("orders"), "MailService.send");
            browser.open(app.url(PAGE));
            browser.sees("#failures", "MailService.send");
        }
        browser.sees("#notices", "does not answer");

        assertThat(browser.isInView("#outage")).isTrue();
        browser.screenshot("phone-top");
        browser.script("scrollTo(0, document.body.scrollHeight)");
        assertThat(browser.isInView("#outage")).isTrue();
        assertThat(browser.overflow("html")).isZero();
        browser.screenshot("phone-bottom");
    }

    /** Counts the separate stretches of the threads chart in which any line or area is drawn. */
    private long stretchesOfLines() {
        return (Long) browser.script("""
                const canvas = document.querySelector('#chart-threads canvas');
                if (!canvas?.width) return 0;
                const {data, width, height} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
                // The grid and the labels are grey; the series have much more blue than red.
                const coloured = at => data[at + 3] > 100 && data[at + 2] - data[at] > 60;
                const drawn = x => Array.from({length: height}, (_, y) => 4 * (y * width + x)).some(coloured);
                return Array.from({length: width}, (_, x) => drawn(x) && !drawn(x - 1)).filter(Boolean).length;
                """);
    }

    private static String portOf(WebApp app) {
        return "server.port=" + URI.create(app.url("")).getPort();
    }
}
