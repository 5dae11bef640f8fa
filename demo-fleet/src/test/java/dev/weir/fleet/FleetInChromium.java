package dev.weir.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.springframework.boot.test.context.SpringBootTest.WebEnvironment.RANDOM_PORT;

import com.jayway.jsonpath.JsonPath;
import de.codecentric.boot.admin.server.domain.entities.Instance;
import de.codecentric.boot.admin.server.services.InstanceRegistry;
import dev.weir.browser.Browser;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.web.client.RestClient;

/** One incident on the demo's fleet: an Admin server on WebFlux, and three shops under load. Run by .ci/fleet. */
@SpringBootTest(
        webEnvironment = RANDOM_PORT,
        properties = {"spring.main.web-application-type=reactive", "fleet.folder=target/test-shops"})
@DirtiesContext
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(OrderAnnotation.class)
class FleetInChromium {

    private static final String TOTAL = "Total (3 of 3)";

    @LocalServerPort
    private int port;

    @Autowired
    private InstanceRegistry registry;

    @Autowired
    private Shops shops;

    private Browser browser;
    private String first;
    private String second;
    private String troubled;

    @BeforeAll
    void awaitShops() {
        browser = new Browser(1280, 1560);
        first = addressOf("first");
        second = addressOf("second");
        troubled = addressOf("troubled");
    }

    @AfterAll
    void closeBrowser() {
        browser.close();
    }

    @Test
    @Order(1)
    void theMenuLeadsToEveryPoolWithItsFindingsAndDrift() throws IOException {
        browser.open("http://127.0.0.1:" + port);
        browser.follow("Thread pools");
        browser.follow("demo-mall-service");

        Table.seen(browser, "#weir-pools", pools -> {
            assertThat(pools.cell("product-detail", "Instances")).isEqualTo("3 of 3");
            assertThat(pools.cell("product-detail", "Findings")).contains(" on 1");
            assertThat(pools.cell("product-detail", "Drift")).contains("core-size", "max-size");
            assertThat(pools.rows().get(1)).startsWith("product-detail");
            assertThat(pools.cell("order-processing", "Drift")).isEmpty();
            assertThat(pools.cell("tomcat", "Instances")).isEqualTo("3 of 3");
        });
        browser.screenshot("pools");
    }

    @Test
    @Order(2)
    void aPoolShowsItsTotalsItsOutlierAndWhoHasFindings() {
        browser.follow("product-detail");

        Table.seen(browser, "#weir-instances", figures -> {
            for (String column : List.of("Active", "Threads", "Queued", "Submitted")) {
                assertThat(figures.number(TOTAL, column))
                        .isEqualTo(figures.number(first, column)
                                + figures.number(second, column)
                                + figures.number(troubled, column));
            }
            assertThat(figures.number(troubled, "Refused/s")).isPositive();
            // Most tasks are quick, and the slowest hundredth are all the troubled shop's.
            assertThat(figures.millis(TOTAL, "Run p50")).isLessThan(40);
            assertThat(figures.millis(TOTAL, "Run p99")).isGreaterThan(180);
        });
        browser.sees("#weir-instances", "outlier" + troubled + ": failed or refused", "run p90");
        browser.sees("#weir-findings", "saturatedon 1 of 3 instances", troubled + " since");
        browser.sees("#weir-drift", "max-size\t32", "2\t" + troubled);
    }

    @Test
    @Order(3)
    void oneInstanceRefusesWhatTheOthersApply() throws IOException {
        browser.type("[name=coreSize]", " 12 ");
        browser.named("apply").click();

        browser.sees("#weir-results", "Applied on 2 of 3 instances");
        Table.seen(browser, "#weir-results", results -> {
            assertThat(results.row(first)).containsExactly("changed", "core-size 8 → 12");
            assertThat(results.cell(troubled, "Result")).isEqualTo("refused");
            assertThat(results.cell(troubled, "Detail")).contains("core-size", "max-size");
        });
        assertThat(settingOnEach("coreSize")).containsExactly(12, 12, 2);
        browser.sees("#weir-drift", first + " (changed from 8)");
        browser.screenshot("fleet");
    }

    @Test
    @Order(4)
    void aCorrectedChangeReachesAllAndEndsTheDrift() {
        browser.named("again").click();
        browser.type("[name=maxSize]", "32\n");

        browser.sees("#weir-results", "Applied on 3 of 3 instances");
        Table.seen(browser, "#weir-results", results -> {
            assertThat(results.cell(first, "Result")).isEqualTo("unchanged");
            assertThat(results.cell(troubled, "Detail")).isEqualTo("core-size 2 → 12, max-size 2 → 32");
        });
        assertThat(settingOnEach("maxSize")).containsExactly(32, 32, 32);
        assertThat(browser.named("maxSize").getDomProperty("value")).isEmpty();
        browser.sees("#weir-drift", "No setting differs on 3 instances", "a restart: core-size on 3");
    }

    @Test
    @Order(5)
    void aChangeMadeOnOneInstanceShowsAsDriftUntilAllAreReset() {
        pool(second).post().body(Map.of("queueCapacity", 7)).retrieve().toBodilessEntity();
        browser.sees("#weir-drift", "queue-capacity", "7\t" + second + " (changed from 200)");

        browser.named("reset").click();
        browser.answer(true);

        browser.sees("#weir-results", "Applied on 3 of 3 instances", "queue-capacity 7 → 200");
        assertThat(settingOnEach("coreSize")).containsExactly(8, 8, 2);
    }

    @Test
    @Order(6)
    void oneTaskNameIsCappedEverywhereAndOtherRulesStay() {
        pool(first)
                .post()
                .body(Map.of("tasks.stock.priority", "high"))
                .retrieve()
                .toBodilessEntity();

        browser.named("taskPriority").sendKeys("low");
        assertThat(browser.named("taskName").getDomProperty("validationMessage"))
                .isNotEmpty();
        browser.type("[name=taskName]", "images");
        browser.type("[name=taskMaxActive]", "2\n");

        browser.sees("#weir-results", "Applied on 3 of 3 instances", "tasks none → images");
        String rule = "images: low, max-active 2";
        assertThat(settingOnEach("tasks")).containsExactly(rule + "; stock: high", rule, rule);
        assertThat(browser.script("return document.querySelector('#weir-task-names [value=images]')"))
                .isNotNull();
        browser.sees("#weir-rules", "images\tlow\t2\t3 of 3", "stock\thigh\t–\t1 of 3");
        assertThat(browser.text("#weir-rules")).contains("named 'stock'").doesNotContain("named 'images'");
    }

    @Test
    @Order(7)
    void anInstanceThatIsDownIsNamedAndTheRestAreChanged() throws IOException {
        shops.kill("second");
        browser.sees("#weir-instances", "Total (2 of 3)", second + "\tIt is down");

        browser.type("[name=maxActivePerGroup]", "20");
        browser.type("[name=keepAlive]", "2m\n");

        browser.sees("#weir-results", "Applied on 2 of 3 instances", second + "\tnot confirmed\tIt is down");
        assertThat(setting(first, "keepAlive")).isEqualTo("2m");
        assertThat(setting(troubled, "keepAlive")).isEqualTo("2m");
        assertThat(setting(first, "maxActivePerGroup")).isEqualTo(20);
        browser.screenshot("instance-down");
    }

    @Test
    @Order(8)
    void anInstanceLeadsToThatPoolOnItsOwnDashboardWithTheRunningTasks() throws IOException {
        browser.click("#weir-instances tbody a[href*='" + instanceOf("troubled").getId() + "']");

        browser.sees("#heading h1", "product-detail");
        browser.sees("#running", "Cancel");
        browser.sees("#chart-threads", "max 2");
        browser.screenshot("instance");
    }

    @Test
    @Order(9)
    void aLinkToAPoolOpensOnAPhone() throws IOException {
        browser.resize(390, 1500);
        browser.open("http://127.0.0.1:" + port + "/executors?application=demo-mall-service&pool=product-detail");

        browser.sees("#weir-instances", "Total (2 of 3)");
        browser.screenshot("phone");
        assertThat(browser.script("return document.querySelector('.weir').scrollWidth <= innerWidth"))
                .isEqualTo(true);
    }

    private String addressOf(String shop) {
        return URI.create(instanceOf(shop).getRegistration().getServiceUrl()).getAuthority();
    }

    private Instance instanceOf(String shop) {
        return await().atMost(Duration.ofMinutes(2))
                .until(
                        () -> registry.getInstances()
                                .filter(any ->
                                        any.getRegistration().getMetadata().containsValue(shop))
                                .filter(any -> any.getEndpoints().isPresent("executors"))
                                .blockFirst(),
                        found -> found != null);
    }

    private List<Object> settingOnEach(String key) {
        return List.of(setting(first, key), setting(second, key), setting(troubled, key));
    }

    /** Asks the shop itself. */
    private static Object setting(String address, String key) {
        return JsonPath.read(pool(address).get().retrieve().body(String.class), "settings." + key);
    }

    private static RestClient pool(String address) {
        return RestClient.create("http://" + address + "/actuator/executors/product-detail");
    }

    /** The demo has no login, but the tests have Spring Security on their class path. */
    @TestConfiguration
    static class NoLogin {

        @Bean
        SecurityWebFilterChain open(ServerHttpSecurity http) {
            return http.csrf(ServerHttpSecurity.CsrfSpec::disable).build();
        }
    }
}
