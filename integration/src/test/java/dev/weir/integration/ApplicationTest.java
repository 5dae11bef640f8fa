package dev.weir.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.jayway.jsonpath.JsonPath;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** The same jars in each kind of application. */
@ParameterizedClass(name = "Boot {0}, AOT {1}")
@CsvSource({
    "3.5.16-web, false",
    "3.5.16-webflux, false",
    "3.5.16-web, true",
    "4.2.0-web, false",
    "4.2.0-webflux, false",
    "4.2.0-web, true"
})
class ApplicationTest {

    private static Server shop;

    @Parameter(0)
    String build;

    @Parameter(1)
    boolean aot;

    @BeforeParameterizedClassInvocation
    static void start(String build, boolean aot) throws Exception {
        shop = Server.shop(
                build,
                "-Dspring.aot.enabled=" + aot,
                "--weir.pools.unknown-to-the-build.max-size=3",
                "--weir.pools.unknown-to-the-build.requests=" + (build.endsWith("web") ? "/limited" : "none"));
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        shop.close();
    }

    @Test
    void startsOnItsOwnBootVersionWithoutAWarningAboutWeir() throws Exception {
        shop.address();

        assertThat(shop.log())
                .contains("(v" + build.substring(0, build.indexOf('-')) + ")")
                .doesNotContainPattern("(?i)WARN.*weir");
        assertThat(shop.log().contains("AOT-processed")).isEqualTo(aot);
    }

    @Test
    void listsPoolsFromTheFileTheCommandLineAndBeans() throws Exception {
        Map<String, Object> pools = JsonPath.read(shop.get("/actuator/executors"), "executors");

        assertThat(pools).containsKeys("order-intake", "mail", "jobs", "reports", "unknown-to-the-build");
    }

    @Test
    void onlyWorkThatNamesAPoolRunsOnOne() throws Exception {
        assertThat(shop.get("/threads")).matches("order-intake-\\d+ task-\\d+ jobs-\\d+ scheduling-\\d+");
    }

    @Test
    void limitsAMethodAndRequestsThatTheBuildDidNotKnowOf() throws Exception {
        assertThat(shop.get("/limited")).isEqualTo("done");

        assertThat(shop.get("/actuator/executors/order-intake")).contains("Work.limited");
        assertThat(shop.pool("unknown-to-the-build", "tasks.succeeded")).isEqualTo(build.endsWith("web") ? 1 : 0);
    }

    @Test
    void aFailureIsLoggedOnceCountedAndScraped() throws Exception {
        shop.post("/bounce", "");

        await().untilAsserted(
                        () -> assertThat(shop.pool("mail", "tasks.failed")).isEqualTo(1));
        shop.awaitLog("Work.bounce");
        assertThat(shop.log()).containsOnlyOnce("IllegalStateException: mailbox is full");
        assertThat(shop.get("/actuator/prometheus"))
                .containsPattern("weir_tasks_total\\{name=\"mail\",outcome=\"failed\"} 1")
                .contains("weir_task_run_seconds_bucket{", "jvm_memory_used_bytes");
    }

    @Test
    void securityGuardsTheEndpointAndTheLogSaysWhoWrote() throws Exception {
        String path = "/actuator/executors/order-intake";
        assertThat(Server.send(shop.anonymous(path)).join().statusCode()).isEqualTo(401);
        assertThat(Server.send(shop.anonymous(path).DELETE()).join().statusCode())
                .isEqualTo(401);

        assertThat(shop.post(path, "{\"maxSize\": 9}").statusCode()).isEqualTo(200);
        // The pool sets no core-size, so that follows max-size.
        assertThat(shop.pool("order-intake", "overridden")).isEqualTo(List.of("coreSize", "maxSize"));
        assertThat(shop.log()).containsPattern("Pool 'order-intake' changed by ann.*max-size 2 -> 9");

        assertThat(Server.send(shop.asAnn(path).DELETE()).join().statusCode()).isEqualTo(200);
        assertThat(shop.pool("order-intake", "settings.maxSize")).isEqualTo(2);
    }

    @Test
    void aBadWriteChangesNothing() throws Exception {
        for (String field : List.of("\"keepAlive\": 60", "\"corePoolSize\": 1", "\"name\": \"jobs\"")) {
            var response = shop.post("/actuator/executors/mail", "{\"maxSize\": 7, " + field + "}");

            assertThat(response.statusCode()).as(response.body()).isEqualTo(400);
        }
        assertThat(shop.pool("mail", "settings.maxSize")).isEqualTo(1);
        assertThat(shop.pool("jobs", "settings.maxSize")).isEqualTo(1);
    }

    @Test
    void aBrowserGetsTheDashboard() throws Exception {
        var page = Server.send(shop.asAnn("/actuator/executors").header("Accept", "text/html,*/*;q=0.8"))
                .join();

        assertThat(page.body()).contains("<html", "assets/uPlot.iife.min.js");
        assertThat(shop.get("/actuator/executors/assets/uPlot.iife.min.js")).contains("uPlot");
    }

    @Test
    void tomcatsPoolIsShownAndResized() throws Exception {
        boolean onTomcat = build.endsWith("-web");

        assertThat(shop.post("/actuator/executors/tomcat", "{\"maxSize\": 50}").statusCode())
                .isEqualTo(onTomcat ? 200 : 404);
        if (onTomcat) {
            assertThat(shop.pool("tomcat", "settings.maxSize")).isEqualTo(50);
        }
    }

    @Test
    void healthIncludesThePools() throws Exception {
        assertThat(JsonPath.<String>read(shop.get("/actuator/health"), "components.executors.status"))
                .isEqualTo("UP");
    }

    @Test
    void aTaskHasTheLoginOfAServletRequestOnlyIfItsPoolAsks() throws Exception {
        assertThat(shop.get("/login-by-default")).isEqualTo("nobody");
        assertThat(shop.get("/login")).isEqualTo(build.endsWith("-web") ? "ann" : "nobody");
        assertThat(Server.send(shop.anonymous("/login")).join().body()).isIn("anonymousUser", "nobody");
    }

    @Test
    void anAsyncMethodMayReturnAListenableFutureWhereSpringHasOne() throws Exception {
        assumeTrue(build.startsWith("3."), "Spring 7 has no ListenableFuture");

        assertThat(shop.get("/listenable")).matches("order-intake-\\d+");
    }
}
