package dev.weir.demo.incident;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.springframework.boot.test.context.SpringBootTest.WebEnvironment.RANDOM_PORT;

import dev.weir.ManagedExecutor;
import dev.weir.browser.Browser;
import dev.weir.demo.incident.Report.Row;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Presses each button of the shop as it is shipped, and checks that what the page promises happens. Run by {@code .ci/demo}. */
@SpringBootTest(webEnvironment = RANDOM_PORT, properties = "mall.data-folder=target/data/${random.uuid}")
class ShopInChromium {

    private static final int DESKTOP = 1200;
    private static final int PHONE = 360;
    private static final int HEIGHT = 4000;

    /** Without that cache, Back reads the HTTP cache, as it does once a page has left memory. */
    @AutoClose
    static final Browser browser = new Browser(DESKTOP, HEIGHT, "--disable-back-forward-cache");

    @LocalServerPort
    int port;

    @Autowired
    Incidents incidents;

    @Autowired
    JdbcClient jdbc;

    @AfterEach
    void stop() throws InterruptedException {
        incidents.stop();
    }

    @Test
    void fairSharingShieldsTheQuietTenants() throws IOException {
        start("noisy-tenant", PHONE);
        Report report = finish();

        Row unshared = row(report, 1);
        Row shared = row(report, 2);
        assertThat(unshared.refused()).isGreaterThan(unshared.complete() / 4);
        assertThat(lastSeconds(report, 1, report.length())).containsOnly(0);
        assertThat(shared.medianMs()).isLessThan(unshared.medianMs() / 5);
        browser.sees("#run-results", "Flood, fair sharing on", "Quiet tenants");
        browser.sees("#run-notes", "saturated", "ReportController.export");

        browser.click("#next");
        browser.sees("#run-title", "Changing capacity");
    }

    @Test
    void fairSharingKeepsOneTenantsHangFromTheOthers() throws IOException {
        start("hanging-tenant", DESKTOP);
        Report report = finish();

        assertThat(lastSeconds(report, 0, report.steps().get(2).start())).containsOnly(0);
        assertThat(row(report, 1).refused()).isGreaterThan(row(report, 1).complete());
        assertThat(row(report, 3).complete()).isGreaterThan(row(report, 1).complete());
        assertThat(row(report, 3).refused() + row(report, 3).failed()).isZero();
        browser.sees("#run-notes", "Step 2, stalled", "Step 4, stuck");
        assertThat(report.findings())
                .filteredOn(note -> note.label().equals("Step 4, stuck"))
                .allMatch(note -> note.text().contains("delta"));
    }

    /** The incident is stretched, so that it fills the 30 seconds of the dashboard's charts. */
    @Test
    void theDashboardShowsAnOverload() throws IOException, InterruptedException {
        Incidents stretched = new Incidents(incidents.all(), 2);
        browser.resize(1440, 1290);
        browser.open("http://127.0.0.1:" + port + "/actuator/executors#product-detail");
        try {
            stretched.start("overload");
            await().atMost(Browser.TIMEOUT)
                    .until(() -> stretched.report().orElseThrow().elapsed() > 30);

            browser.sees("body", "Saturated");
            browser.screenshot("dashboard-overload");
        } finally {
            stretched.stop();
        }
    }

    @Test
    void theLimitFollowsTheKnee() throws IOException {
        start("moving-knee", DESKTOP);
        Report report = finish();

        assertThat(lateLimit(report, report.steps().get(1).start())).isBetween(4, 16);
        assertThat(lateLimit(report, report.steps().get(2).start())).isBetween(17, 48);
        assertThat(lateLimit(report, report.length())).isBetween(3, 12);
        browser.sees("#run-notes", "Why the pool changed its limit");
    }

    @Test
    void anOverloadIsRefusedWhileOtherPagesAreServed() throws IOException {
        start("overload", DESKTOP);
        Report report = finish();

        assertThat(row(report, 1).refused()).isGreaterThan(1000);
        assertThat(row(report, 1).complete()).isGreaterThan(1000);
        assertThat(row(report, 2).complete()).isGreaterThan(row(report, 2).refused());
        browser.sees("#run-notes", "saturated");
    }

    @Test
    void aSlowLookupOnlyDegradesPages() throws IOException {
        start("slow-lookup", DESKTOP);
        Report report = finish();

        assertThat(row(report, 1).degraded()).isGreaterThan(200);
        assertThat(row(report, 2).complete()).isGreaterThan(40);
        browser.sees("#run-notes", "failing", "promotion");
    }

    @Test
    void aFailingLookupIsNamed() throws IOException {
        start("failing-lookup", DESKTOP);
        Report report = finish();

        assertThat(row(report, 1).degraded()).isGreaterThan(100);
        assertThat(row(report, 2).failed()).isGreaterThan(100);
        assertThat(row(report, 3).complete()).isGreaterThan(30);
        browser.sees("#run-notes", "failing", "images", "description");
    }

    @Test
    void aReloadKeepsTheIncidentAndStopUndoesIt() {
        start("failing-lookup", DESKTOP);
        browser.sees("[aria-current]", "Images fail");
        open("/", DESKTOP);
        browser.sees("#run-clock", "s left");

        browser.click("#stop");

        browser.sees("#run-clock", "Stopped");
        open("/products/1", DESKTOP);
        browser.sees("main", "1-front.jpg");
    }

    @Test
    void aShopperSeesWhatIsMissingAndThenWhatFailed() throws IOException {
        start("failing-lookup", DESKTOP);
        browser.sees("[aria-current]", "Images fail");
        open("/products/1", DESKTOP);
        browser.sees("main", "Shown without: images");
        lookAtBothWidths("degraded");

        open("/", DESKTOP);
        browser.sees("[aria-current]", "Descriptions fail");
        open("/products/1", DESKTOP);
        browser.sees("main", "The description lookup failed");
        lookAtBothWidths("error");
    }

    @Test
    void aCardLeadsToItsPoolOnTheDashboard() throws IOException {
        open("/", DESKTOP);

        browser.click(".cards a[href$=shipping-labels]");
        browser.switchToNewTab();

        browser.sees("body", "shipping-labels", "adaptive");
        browser.screenshot("body", "dashboard");
    }

    @Test
    void anOrderIsPlacedAndThenConfirmed() throws IOException {
        open("/orders", PHONE);
        browser.type("[name=customer]", "<b>Ada</b>");
        browser.click("form button");
        browser.sees("#orders", "<b>Ada</b>", "Confirmed");

        browser.type("[name=skuId]", "301");
        browser.click("form button");
        browser.sees("#answer", "There is no product 301");
        browser.type("[name=skuId]", "1e19");
        browser.click("form button");
        browser.sees("#answer", "Product is out of range");
        lookAtBothWidths("orders");

        browser.click("#orders a");
        browser.sees("main", "<b>Ada</b>", "Confirmed");
        lookAtBothWidths("order");
    }

    /** The page's timers are held, so that a slow machine does not turn the double click into two clicks. */
    @Test
    void aDoubleClickPlacesOneOrderAndALaterClickAnother() {
        open("/orders", DESKTOP);
        browser.type("[name=customer]", "twice");
        browser.script("window.timers = []; window.setTimeout = action => -timers.push(action)");

        browser.doubleClick("form button", "#answer", "is saved");
        browser.sees("form button:enabled", "Place order");
        assertThat(ordersOf("twice")).isOne();

        browser.script("timers.splice(0).forEach(action => action())");
        browser.click("form button");
        await().until(() -> ordersOf("twice") == 2);
    }

    @Test
    void anOrderWhoseAnswerWasLostIsSavedOnceWhenItIsSentAgain() {
        open("/orders", DESKTOP);
        browser.type("[name=customer]", "unanswered");
        browser.script("window.real = fetch; window.fetch = (...all) => real(...all).then(() => Promise.reject())");
        browser.click("form button");
        browser.sees("#answer", "did not answer");

        browser.script("window.fetch = real");
        browser.click("form button");

        browser.sees("#answer", "is saved");
        assertThat(ordersOf("unanswered")).isOne();
    }

    @Test
    void aDoubleClickOnStopStartsNothing() {
        start("slow-lookup", DESKTOP);
        browser.script("window.posts = 0; const real = fetch;"
                + "window.fetch = (path, how) => { posts += how.method === 'POST'; return real(path, how); }");

        browser.doubleClick("#stop", "#run-clock", "Stopped");

        assertThat(browser.script("return posts")).isEqualTo(0L);
    }

    @Test
    void anOrdersPageFollowsItsStatusAndBackLeadsToTheList(
            @Autowired @Qualifier("order-processing") ManagedExecutor pool) {
        pool.reconfigure(settings -> settings.paused(true));
        try {
            open("/orders", DESKTOP);
            browser.type("[name=quantity]", "101");
            browser.click("form button");
            browser.sees("#orders", "101", "Placed");
            browser.click("#orders a");
            browser.sees("#status", "Placed");
        } finally {
            pool.reconfigure(settings -> settings.paused(false));
        }
        browser.sees("#status", "Out of stock");

        browser.back();

        browser.sees("h1", "Orders");
    }

    @Test
    void theTimelineFitsAPhoneAndHasACaption() throws IOException {
        open("/products/1", PHONE);

        browser.sees("figcaption", "Each bar is one lookup");
        assertThat(browser.find(".track").getRect().getWidth()).isGreaterThan(PHONE / 2);
        lookAtBothWidths("timeline");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"/", "/products/kettle", "/a_very_long_address_that_has_no_place_at_which_a_line_could_break"})
    void fitsAPhone(String path) {
        open(path, PHONE);

        browser.sees("nav", "Dashboard");
        assertThat(browser.overflow("html")).isZero();
    }

    private int ordersOf(String customer) {
        return jdbc.sql("select count(*) from orders where customer = ?")
                .param(customer)
                .query(Integer.class)
                .single();
    }

    private void open(String path, int width) {
        browser.resize(width, HEIGHT);
        browser.open("http://127.0.0.1:" + port + path);
    }

    private void start(String name, int width) {
        open("/", width);
        browser.click(".cards [data-incident=" + name + "]");
        browser.sees("#run-clock", "s left");
    }

    private Report finish() throws IOException {
        browser.sees("#run-clock", "Finished");
        Report report = incidents.report().orElseThrow();
        browser.resize(PHONE, HEIGHT);
        assertThat(browser.find("#run-results").getRect().getWidth())
                .isLessThanOrEqualTo(browser.find("#run-charts").getRect().getWidth());
        lookAtBothWidths(report.incident().name());
        browser.screenshot("#run", report.incident().name() + "-panel");
        return report;
    }

    /** Takes the page's picture on a phone and on a desktop. It must not scroll sideways on either. */
    private static void lookAtBothWidths(String name) throws IOException {
        for (int width : List.of(PHONE, DESKTOP)) {
            browser.resize(width, HEIGHT);
            assertThat(browser.overflow("html")).isZero();
            browser.screenshot("body", name + "-" + width);
        }
    }

    /** The first kind of client, in this step. */
    private static Row row(Report report, int step) {
        return report.steps().get(step).rows().get(0);
    }

    /** The median limit of the four seconds before this time, since the pool keeps probing around the knee. */
    private static int lateLimit(Report report, double time) {
        int[] late = lastSeconds(report, 0, time);
        return late[late.length / 2];
    }

    /** The values of a chart's first line in the four seconds before this time, sorted. */
    private static int[] lastSeconds(Report report, int chart, double time) {
        List<Number> values = report.charts().get(chart).lines().get(0).values();
        return IntStream.range(0, values.size())
                .filter(i -> report.times().get(i) > time - 4 && report.times().get(i) < time)
                .map(i -> values.get(i).intValue())
                .sorted()
                .toArray();
    }
}
