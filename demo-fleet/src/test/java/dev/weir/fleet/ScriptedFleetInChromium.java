package dev.weir.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.springframework.boot.test.context.SpringBootTest.WebEnvironment.RANDOM_PORT;

import de.codecentric.boot.admin.server.domain.values.InstanceId;
import de.codecentric.boot.admin.server.domain.values.Registration;
import de.codecentric.boot.admin.server.services.InstanceRegistry;
import dev.weir.browser.Browser;
import dev.weir.fleet.ScriptedInstance.Reply;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.csrf.CookieCsrfTokenRepository;
import org.springframework.security.web.csrf.CsrfTokenRequestAttributeHandler;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

/**
 * Exact figures and odd answers, from scripted instances. The Admin server is on Spring MVC, under a base path, behind a
 * login with CSRF protection. Run by .ci/fleet.
 */
@SpringBootTest(
        webEnvironment = RANDOM_PORT,
        properties = {
            "spring.boot.admin.context-path=/admin",
            "spring.boot.admin.monitor.timeout.executors=3s",
            "spring.security.user.password=secret"
        })
@MockitoBean(types = Shops.class)
@DirtiesContext
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ScriptedFleetInChromium {

    private static final String MARKUP = "<b id=markup>bold</b>";
    private static final Reply CHANGED = new Reply(200, """
            {"before": {"maxSize": 8}, "after": {"maxSize": 9}}""");

    @LocalServerPort
    private int port;

    @Autowired
    private InstanceRegistry registry;

    private final List<ScriptedInstance> instances = new ArrayList<>();
    private Browser browser;

    @BeforeAll
    void logIn() {
        browser = new Browser(1280, 1560);
        browser.open("http://127.0.0.1:" + port + "/admin/executors");
        browser.type("[name=username]", "user");
        browser.type("[name=password]", "secret\n");
        browser.sees(".weir", "No registered application exposes the executors endpoint");
    }

    @AfterEach
    void removeInstances() {
        registry.getInstances().flatMap(any -> registry.deregister(any.getId())).blockLast();
        instances.forEach(ScriptedInstance::close);
        instances.clear();
        browser.resize(1280, 1560);
    }

    @AfterAll
    void closeBrowser() {
        browser.close();
    }

    @Test
    void percentilesComeFromTheMergedBucketsOfRecentTasks() {
        ScriptedInstance quick = register(running(490, 10, 12));
        register(running(490, 10, 12));
        ScriptedInstance slow = register(running(20, 800, 900));
        open("orders");

        Table.seen(browser, "#weir-instances", figures -> {
            assertThat(figures.cell(quick.address(), "Run p99")).isEqualTo("12 ms");
            assertThat(figures.cell(slow.address(), "Run p99")).isEqualTo("899 ms");
            // The means of the instances' percentiles would be 291 ms and 308 ms.
            assertThat(figures.cell("Total (3 of 3)", "Run p50")).isEqualTo("11 ms");
            assertThat(figures.cell("Total (3 of 3)", "Run p99")).isEqualTo("850 ms");
        });
        assertThat(browser.text("#weir-instances"))
                .containsOnlyOnce("outlier")
                .contains(slow.address() + ": run p90 890 ms against 11.8 ms");
    }

    @Test
    void smallDifferencesMakeNoOutlier() {
        register(running(100, 1, 1.2));
        register(running(100, 1, 1.2));
        ScriptedInstance slower = register(running(100, 10, 12));
        open("orders");

        Table.seen(
                browser,
                "#weir-instances",
                figures ->
                        assertThat(figures.millis(slower.address(), "Run p50")).isEqualTo(11));
        assertThat(browser.text("#weir-instances")).doesNotContain("outlier");
    }

    @Test
    void aRestartedInstanceIsMeasuredAfresh() {
        ScriptedInstance instance = register(() -> pool(1_000_000, ""));
        open("orders");
        Table.seen(
                browser,
                "#weir-instances",
                figures -> assertThat(figures.number(instance.address(), "Succeeded/s"))
                        .isZero());

        instance.onRead = running(100, 10, 12);

        Table restarted = Table.seen(
                browser,
                "#weir-instances",
                figures -> assertThat(figures.number(instance.address(), "Submitted"))
                        .isLessThan(1_000_000));
        assertThat(restarted.cell(instance.address(), "Succeeded/s")).doesNotStartWith("-");
    }

    @Test
    void settingsThatTheViewHasNeverHeardOfCanBeChangedOnce() {
        ScriptedInstance instance = register(() -> pool(0, ""));
        instance.onWrite = CHANGED;
        open("mail/out box");

        browser.type("[name=newLimit]", "5s");
        browser.named("newFlag").sendKeys("true");
        browser.script("arguments[0].click(); arguments[0].click()", browser.named("apply"));

        browser.sees("#weir-results", "Applied on 1 of 1 instance");
        assertThat(instance.writes).containsExactly("POST mail/out box {\"newLimit\":\"5s\",\"newFlag\":\"true\"}");
        assertThat(browser.text("#weir-change")).contains("new-limit").doesNotContain("fixed-name");
    }

    @Test
    void everyKindOfFailureIsReportedForItsInstance() {
        ScriptedInstance healthy = writing(CHANGED);
        ScriptedInstance readOnly =
                writing(new Reply(405, "{\"timestamp\": 1, \"message\": \"No message available\"}"));
        ScriptedInstance locked = writing(new Reply(401, ""));
        ScriptedInstance older = writing(new Reply(404, "{\"message\": \"No pool is named 'orders'\"}"));
        ScriptedInstance loginPage = writing(new Reply(200, "<html>Sign in</html>"));
        ScriptedInstance hung = writing(ScriptedInstance.SILENCE);
        open("orders");

        browser.type("[name=maxSize]", "9\n");

        browser.sees(
                "#weir-results",
                "Applied on 1 of 6 instances",
                healthy.address() + "\tchanged\tmax-size 8 → 9",
                readOnly.address() + "\trefused\tIt is read-only",
                locked.address() + "\trefused\tIt does not accept the login",
                older.address() + "\trefused\tNo pool is named 'orders'",
                loginPage.address() + "\tnot confirmed\tIt answered with status 200",
                hung.address() + "\tnot confirmed\tIt did not answer in time");
        assertThat(instances).allSatisfy(each -> assertThat(each.writes).hasSize(1));
        browser.named("again").click();
        assertThat(browser.named("maxSize").getDomProperty("value")).isEqualTo("9");
    }

    @Test
    void theFormShowsWhatItWillSendAndSendsNoValueOfAnEarlierChange() {
        ScriptedInstance healthy = writing(CHANGED);
        writing(new Reply(502, ""));
        open("orders");

        browser.named("newFlag").sendKeys("true");
        browser.sees("#weir-preview", "Apply will send new-flag true.");
        browser.named("apply").click();
        browser.sees("#weir-results", "Applied on 1 of 2");
        browser.type("[name=maxSize]", "9\n");
        await().until(() -> healthy.writes.size() == 2 && browser.named("reset").isEnabled());
        browser.type("[name=newLimit]", "5s");
        browser.named("reset").click();
        browser.answer(true);
        await().until(() -> healthy.writes.size() == 3 && browser.named("reset").isEnabled());
        browser.type("[name=maxSize]", "10\n");

        await().until(() -> healthy.writes.size() == 4);
        assertThat(healthy.writes)
                .containsExactly(
                        "POST orders {\"newFlag\":\"true\"}",
                        "POST orders {\"maxSize\":\"9\"}",
                        "DELETE orders ",
                        "POST orders {\"maxSize\":\"10\"}");
    }

    @Test
    void aRuleThatAllShareIsShownAndAnUnknownTaskNameGetsAHint() throws IOException {
        String rules = """
                "changeable": ["tasks", "maxSize"], "taskRules": {"exprot": {"maxActive": 4}},
                "diagnosis": {"taskNames": [{"name": "export"}]}, "overridden\"""";
        register(() -> patched("\"overridden\"", rules));
        register(() -> patched("\"overridden\"", rules));
        open("orders");

        browser.sees("#weir-rules", "exprot\t–\t4\t2 of 2", "a task named 'exprot'. Check its spelling");
        browser.type("[name=taskMaxActive]", "2");
        browser.type("[name=taskName]", "Export");
        browser.sees("#weir-preview", "tasks[Export].max-active 2", "Check its spelling");
        browser.screenshot("rules");
        browser.type("[name=taskName]", "export");
        assertThat(browser.text("#weir-preview")).contains("tasks[export]").doesNotContain("spelling");
    }

    @Test
    void whatAPoolDoesNotCountIsADash() {
        ScriptedInstance tomcat = register(() -> patched("\"succeeded\"", "\"completed\""));
        open("tomcat");

        Table figures = Table.seen(
                browser,
                "#weir-instances",
                table -> assertThat(table.cell(tomcat.address(), "Succeeded/s")).isEqualTo("0"));

        assertThat(List.of(tomcat.address(), "Total (1 of 1)")).allSatisfy(row -> {
            assertThat(figures.cell(row, "Failed/s")).isEqualTo("–");
            assertThat(figures.cell(row, "Refused/s")).isEqualTo("–");
        });
    }

    @Test
    void onAPhoneTheTroubledPoolThePausedInstanceAndAnErrorAreInView() throws IOException {
        ScriptedInstance paused =
                register(() -> new Reply(200, """
                {"executors": {"order-confirmation-emails-and-receipts": %s}}""".formatted(pool(0, "").body())));
        paused.onWrite = new Reply(400, "{\"message\": \"max-size is 'many', but must be a number\"}");
        browser.resize(390, 600);
        open("");
        browser.sees("#weir-pools", "new-kind on 1");
        browser.screenshot("pools-phone");
        assertThat(browser.isWhollyInView("#weir-pools .weir-badge")).isTrue();

        paused.onRead = () -> patched("\"newFlag\": false", "\"paused\": true");
        open("orders");
        browser.sees("#weir-instances .weir-badge", "paused");
        assertThat(browser.isWhollyInView("#weir-instances .weir-badge")).isTrue();
        browser.type("[name=maxSize]", "many\n");

        browser.sees("#weir-results", "must be a number");
        await().until(() -> browser.isWhollyInView("#weir-results td:last-child"));
        browser.screenshot("error-phone");
    }

    @Test
    void aSlowListOfApplicationsIsNotTakenForAnEmptyOne() {
        writing(CHANGED);
        var list = new CompletableFuture<Void>();
        Login.listOfApplications = list;
        try {
            open("orders");
            browser.sees(".weir h1", "billing");
            assertThat(browser.text(".weir")).contains("Reading…").doesNotContain("registered");
        } finally {
            list.complete(null);
        }
        browser.sees("#weir-instances", "Total (1 of 1)");
    }

    /** The instance has no login of its own, so its page knows nothing of Admin's CSRF token. */
    @Test
    void anOperatorClicksFromAFindingToAStuckTaskAndCancelsIt() {
        ScriptedInstance instance = register(() -> pool(0, ""));
        instance.serveDashboard("""
                {"name": "mail/out box", "type": "standard", "state": "running", "settings": {"maxSize": 1}, "changeable": [],
                 "overridden": [], "threads": {"size": 1, "active": 1}, "queue": {"size": 0}, "tasks": {}, "waitTime": {},
                 "runTime": {}, "findings": [{"kind": "stuck", "since": "2026-01-01T00:00:00Z", "running": [], "queued": []}]}
                """, """
                {"total": 1, "tasks": [{"id": "7", "name": "Mail.send", "thread": "mail-1", "ageMs": 90000}]}""");
        instance.onWrite = new Reply(200, "{}");
        open("mail/out box");

        browser.click("#weir-findings a");
        browser.click("#running [name=cancel]");
        browser.answer(true);

        browser.sees("#outcome", "Cancelled Mail.send");
        assertThat(instance.writes).containsExactly("DELETE mail/out box/tasks/7 ");
    }

    @Test
    void aResetThatIsNotConfirmedSendsNothing() {
        ScriptedInstance instance = writing(CHANGED);
        open("orders");

        browser.named("reset").click();
        browser.answer(false);
        browser.type("[name=maxSize]", "9\n");

        browser.sees("#weir-results", "Applied on 1 of 1 instance");
        assertThat(instance.writes).containsExactly("POST orders {\"maxSize\":\"9\"}");
    }

    @Test
    void aFindingOnSeveralInstancesGivesItsAdviceOnce() {
        List<String> addresses =
                Stream.generate(() -> writing(CHANGED).address()).limit(3).toList();
        open("orders");

        browser.sees("#weir-findings", "on 3 of 3 instances");
        assertThat(browser.text("#weir-findings")).contains(addresses).containsOnlyOnce("Send less.");
    }

    @Test
    void namesAndMessagesStayText() {
        writing(new Reply(400, "{\"message\": \"" + MARKUP + "\", \"field\": \"maxSize\"}"));
        open("orders");

        browser.type("[name=maxSize]", "many\n");

        browser.sees("#weir-results", MARKUP);
        browser.sees("#weir-findings", "new-kind", MARKUP);
        assertThat(browser.script("return document.getElementById('markup')")).isNull();
        assertThat(browser.named("maxSize").getDomAttribute("aria-invalid")).isEqualTo("true");
    }

    @Test
    void thePageSaysWhenItsFiguresAreOldAndRecovers() {
        ScriptedInstance instance = writing(CHANGED);
        open("orders");
        browser.type("[name=maxSize]", "9");

        browser.goOffline(true);
        browser.named("apply").click();
        browser.sees("#weir-results", "The Admin server did not confirm the change");
        browser.sees("#weir-error", "The Admin server gave no figures", "Read at");

        instance.onRead = () -> pool(4321, "");
        browser.goOffline(false);
        browser.sees("#weir-instances", "4,321");
        assertThat(browser.text("#weir-error")).isEmpty();
    }

    @Test
    void anAnswerOfAMegabyteIsRead() {
        String pool = pool(0, "").body();
        String pools = IntStream.range(0, 200)
                .mapToObj(number -> "\"pool-" + number + "\": " + " ".repeat(5000) + pool)
                .collect(Collectors.joining(", ", "{\"executors\": {", "}}"));
        for (int i = 0; i < 3; i++) {
            register(() -> new Reply(200, pools));
        }
        open("");

        browser.sees("#weir-pools", "pool-0\tnew-kind on 3\t3 of 3", "pool-199\tnew-kind on 3\t3 of 3");
        instances.get(0).close();
        browser.sees(
                "#weir-pools",
                instances.get(0).address() + " is left out. It is down",
                "pool-199\tnew-kind on 2\t2 of 3");
    }

    @Test
    void anInstanceThatNeverAnsweredAdminIsDown() {
        writing(CHANGED);
        var gone = new ScriptedInstance();
        gone.close();
        InstanceId id = registry.register(gone.registration("billing")).block();
        await().until(() -> registry.getInstance(id).block().getStatusInfo().isOffline());
        open("orders");

        browser.type("[name=maxSize]", "9\n");

        browser.sees("#weir-results", gone.address() + "\tnot confirmed\tIt is down");
    }

    @Test
    void anAddressThatAdminHidesIsNotShown() {
        ScriptedInstance instance = writing(CHANGED);
        InstanceId id = registry.register(Registration.copyOf(instance.registration("billing"))
                        .metadata("hide-url", "true")
                        .build())
                .block();
        open("orders");

        browser.sees("#weir-instances", id.getValue());
        assertThat(browser.text(".weir")).doesNotContain(instance.address());
    }

    @Test
    void anUnknownApplicationIsNamed() {
        open("orders");

        browser.sees(".weir", "No application named 'billing' is registered");
    }

    private void open(String pool) {
        browser.open("http://127.0.0.1:" + port + "/admin/executors?application=billing&pool="
                + URLEncoder.encode(pool, StandardCharsets.UTF_8));
    }

    private ScriptedInstance writing(Reply reply) {
        ScriptedInstance instance = register(() -> pool(0, ""));
        instance.onWrite = reply;
        return instance;
    }

    private ScriptedInstance register(Supplier<Reply> onRead) {
        var instance = new ScriptedInstance();
        instances.add(instance);
        instance.onRead = onRead;
        InstanceId id = registry.register(instance.registration("billing")).block();
        await().until(() -> registry.getInstance(id).block().getEndpoints().isPresent("executors"));
        return instance;
    }

    /** Between any two readings, this many tasks run for this long. Many much slower ones ran before the first. */
    private static Supplier<Reply> running(int tasks, double fromMs, double toMs) {
        var ended = new AtomicInteger();
        return () -> pool(ended.addAndGet(tasks), """
                {"fromMs": %s, "toMs": %s, "count": %s}, {"fromMs": 5000, "toMs": 6000, "count": 9000}
                """.formatted(fromMs, toMs, ended.get()));
    }

    private static Reply patched(String part, String replacement) {
        return new Reply(200, pool(0, "").body().replace(part, replacement));
    }

    private static Reply pool(int tasks, String runBuckets) {
        return new Reply(200, """
                {"state": "running",
                 "settings": {"maxSize": 8, "newLimit": "none", "newFlag": false, "fixedName": "x"},
                 "changeable": ["maxSize", "newLimit", "newFlag"], "overridden": [], "configured": {},
                 "threads": {"size": 8, "active": 1}, "queue": {"size": 0},
                 "tasks": {"submitted": %s, "succeeded": %s}, "runTime": {"buckets": [%s]},
                 "findings": [{"kind": "new-kind", "since": "2026-01-01T00:00:00Z", "evidence": "%s", "advice": "Send less."}]}
                """.formatted(tasks, tasks, runBuckets, MARKUP));
    }

    @TestConfiguration
    static class Login {

        /** Admin sends its list once this is complete. */
        static volatile CompletableFuture<Void> listOfApplications = CompletableFuture.completedFuture(null);

        @Bean
        Filter slowList() {
            return (request, response, chain) -> {
                if (((HttpServletRequest) request).getRequestURI().equals("/admin/applications")) {
                    listOfApplications.join();
                }
                chain.doFilter(request, response);
            };
        }

        @Bean
        SecurityFilterChain loginWithCsrfCookie(HttpSecurity http) throws Exception {
            var tokens = new CsrfTokenRequestAttributeHandler();
            tokens.setCsrfRequestAttributeName(null); // Sets the cookie on every response.
            return http.authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
                    .formLogin(Customizer.withDefaults())
                    .csrf(csrf -> csrf.csrfTokenRepository(CookieCsrfTokenRepository.withHttpOnlyFalse())
                            .csrfTokenRequestHandler(tokens))
                    .build();
        }
    }
}
