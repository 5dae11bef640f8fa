package dev.weir.autoconfigure.dashboard;

import static dev.weir.autoconfigure.testing.WebApp.WRITABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.autoconfigure.testing.Blockage;
import dev.weir.autoconfigure.testing.Logins;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.openqa.selenium.Keys;
import org.springframework.boot.WebApplicationType;

/** Finding a pool and keeping one's place, by address, pointer and keyboard. */
class NavigationInChromium extends InBrowser {

    @Test
    void findsOnePoolAmongManyAndSaysWhenTheApplicationIsGone() {
        try (var app = start(WRITABLE)) {
            for (int i = 0; i < 200; i++) {
                register(app, "pool-" + i);
            }
            browser.open(app.url(PAGE + "#tomcat"));
            browser.sees("h1", "tomcat");

            browser.type("#filter", "L-137");
            browser.click("#pools a");
            browser.sees("h1", "pool-137");
            assertThat(browser.errors()).isEmpty();
        }
        browser.sees("#connection", "Last seen");
    }

    @Test
    void anUnknownPoolInTheAddressIsNamedAndShowsNoForm() {
        try (var app = start(WRITABLE)) {
            browser.open(app.url(PAGE + "#no-such-pool"));

            browser.sees("#empty", "No pool is named no-such-pool");
            assertThat(browser.find("#settings").isDisplayed()).isFalse();
            assertThat(browser.errors()).isEmpty();

            browser.open(app.url(PAGE + "#100%"));
            browser.sees("#empty", "No pool is named 100%.");
        }
    }

    @Test
    void aPoolWithAnOddNameIsFoundAsTypedAndOneThatNoPathCanNameHidesNoOther() {
        try (var app = start()) {
            register(app, "eu/订单 1");
            register(app, "a\\b");
            browser.open(app.url(PAGE));
            browser.sees("#diagnosis", "No detail for this pool", "400");
            browser.sees("#pools", "orders");

            browser.open(app.url(PAGE + "#eu/订单 1"));

            browser.sees("h1", "eu/订单 1");
            browser.sees("#task-names", "No task has ended yet.");
        }
    }

    @Test
    void thePoolThatThePageChoseIsStillShownAfterAReload() {
        try (var app = start()) {
            browser.open(app.url(PAGE));
            browser.sees("h1", "orders");
            assertThat(browser.script("return location.hash")).isEqualTo("#orders");

            register(app, "audit");
            browser.reload();

            browser.sees("#pools a", "audit");
            assertThat(browser.text("h1")).isEqualTo("orders");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SERVLET", "REACTIVE"})
    void aTrailingSlashGivesThePageAndAPoolsAddressStillGivesJson(WebApplicationType stack) {
        try (var app = start(stack, List.of(Logins.on(stack)), Stream.of(WRITABLE))) {
            browser.open(app.url(PAGE + "/"));
            logIn();

            browser.type("[name=queueCapacity]", "50" + Keys.ENTER);

            browser.sees("#outcome", "queue-capacity 3 → 50");
            assertThat(browser.errors()).isEmpty();
            browser.open(app.url(ORDERS));
            browser.sees("pre", "\"queueCapacity\":50");
        }
    }

    @Test
    void anOpenStackStaysWithItsFailureWhenTheOrderChanges() {
        try (var app = start("weir.endpoint.show-details=true")) {
            fail(app.pool("orders"), "pack");
            fail(app.pool("orders"), "ship");
            browser.open(app.url(PAGE));
            browser.click("#failures summary");
            String opened = browser.text("#failures [open] code");
            String other = opened.equals("pack") ? "ship" : "pack";

            fail(app.pool("orders"), other);

            browser.sees("#failures details code", other);
            assertThat(browser.text("#failures [open] code")).isEqualTo(opened);
            assertThat(browser.focused().getText()).contains(opened);
        }
    }

    @Test
    void theFocusStaysOnACardThatMovesUpOrDown() {
        try (var app = start("weir.pools.audit.max-size=1", "weir.pools.mail.max-size=1")) {
            browser.open(app.url(PAGE));
            browser.click("[href='#orders']");

            try (var unused = Blockage.unusual(app.pool("orders").named("pack"), 2, 3)) {
                browser.sees("#pools a", "orders");
                assertThat(browser.focused().getDomAttribute("href")).isEqualTo("#orders");
            }

            browser.sees("#pools a", "audit");
            assertThat(browser.focused().getDomAttribute("href")).isEqualTo("#orders");
        }
    }

    @Test
    void amongSixtyPoolsTheSearchBoxKeepsItsSizeAndAFewKeysReachTheForm() throws IOException {
        try (var app = start(WRITABLE)) {
            IntStream.range(10, 70).forEach(i -> register(app, "pool-" + i));
            browser.emulateDevice(1280, 720);
            browser.open(app.url(PAGE));
            browser.sees("h1", "orders");
            assertThat(browser.find("#filter").getSize().height)
                    .isEqualTo(browser.find("[name=maxSize]").getSize().height);

            browser.click("#filter");
            Stream.of(Keys.TAB, Keys.DOWN, Keys.DOWN, Keys.ENTER).forEach(browser::press);
            browser.sees("h1", "pool-11");
            browser.screenshot("sixty-pools");

            int tabs = 0;
            while (tabs < 100 && !"coreSize".equals(browser.focused().getDomAttribute("name"))) {
                browser.press(Keys.TAB);
                tabs++;
            }
            assertThat(tabs).isLessThanOrEqualTo(3);
        }
    }

    @Test
    void noColumnIsClippedOnALaptop() throws IOException {
        try (var app =
                start(WRITABLE, "weir.pools.orders.tasks=ReportService.exportMonthlyStatement: low, max-active 1")) {
            fail(app.pool("orders"), "ReportService.exportMonthlyStatement");
            fail(app.pool("orders"), "MailService.send");
            browser.open(app.url(PAGE));
            browser.sees("#task-names", "MailService.send");

            for (int width : List.of(1024, 1241, 1366, 1280)) {
                browser.emulateDevice(width, 1100);
                assertThat(browser.overflow("#task-names .scrolls"))
                        .as("at %d", width)
                        .isZero();
                assertThat(browser.overflow("html")).as("at %d", width).isZero();
            }
            browser.screenshot("laptop");
        }
    }
}
