package dev.weir.requests;

import static dev.weir.requests.Service.SERVER_THREADS;
import static dev.weir.requests.Service.eventually;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.PoolSnapshot;
import dev.weir.requests.Pages.Accounts;
import dev.weir.requests.Pages.Gate;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringBootVersion;
import org.springframework.util.ClassUtils;

/** What holds on each server, line of Boot and kind of thread. */
abstract class RequestsOnAServer {

    private static final boolean TOMCAT = ClassUtils.isPresent("org.apache.catalina.startup.Tomcat", null);

    private final boolean virtual;
    private Service service;
    private Gate gate;

    RequestsOnAServer(boolean virtual) {
        this.virtual = virtual;
    }

    private void start(String... properties) {
        service = new Service(
                List.of(Pages.class, Gate.class, Accounts.class),
                Stream.concat(Stream.of("spring.threads.virtual.enabled=" + virtual), Stream.of(properties))
                        .toArray(String[]::new));
        gate = service.bean(Gate.class);
    }

    @AfterEach
    void stop() {
        if (service != null) {
            gate.opened.countDown();
            service.close();
        }
    }

    /** Sends them one by one, each once the last is held or answered. */
    private List<CompletableFuture<HttpResponse<String>>> flood(int requests, String path, IntFunction<String> user) {
        return IntStream.range(0, requests)
                .mapToObj(i -> {
                    long before = submitted();
                    var answer = service.sendAs(user.apply(i), path);
                    eventually(() -> answer.isDone() || submitted() > before);
                    return answer;
                })
                .toList();
    }

    private long submitted() {
        return service.api().snapshot().tasks().submitted();
    }

    private List<Integer> statusesOnceOpened(List<CompletableFuture<HttpResponse<String>>> answers) {
        gate.opened.countDown();
        return answers.stream().map(answer -> answer.join().statusCode()).toList();
    }

    /** Both requests hold a permit, or a connection, before either goes on. */
    private List<Integer> twoAtOnce(String path) {
        var answers = List.of(service.send(service.request(path)), service.send(service.request(path)));
        eventually(() -> gate.arrived.get() == 2);
        return statusesOnceOpened(answers);
    }

    private PoolSnapshot.Tasks tasksAtRest() {
        eventually(() -> {
            PoolSnapshot.Tasks tasks = service.api().snapshot().tasks();
            return tasks.outcomes().values().stream().mapToLong(count -> count).sum() == tasks.submitted();
        });
        return service.api().snapshot().tasks();
    }

    @Test
    void aFloodingUserGets429WhileAQuietOneAndHealthGetIn() {
        start("weir.pools.api.fair-by=user", "weir.pools.api.queue-capacity=60");

        var flood = flood(70, "/api/slow", i -> "noisy");
        var quiet = flood(2, "/api/slow", i -> "quiet");

        assertThat(service.get("/actuator/health").statusCode()).isEqualTo(200);
        assertThat(flood.get(69).join().headers().allValues("Retry-After")).containsExactly("1");
        assertThat(gate.arrived).hasValue(2);
        assertThat(statusesOnceOpened(quiet)).containsOnly(200);
        assertThat(statusesOnceOpened(flood)).containsOnly(200, 429);
    }

    @Test
    void allPoolsTogetherLeaveATenthOfTheServersThreads() {
        assumeTrue(!virtual || !TOMCAT, "Tomcat has no limit on virtual threads");
        start(
                "weir.pools.api.fair-by=user",
                "weir.pools.reports.max-size=10",
                "weir.pools.reports.requests=/reports/**");
        var reports = IntStream.range(0, 10)
                .mapToObj(i -> service.sendAs("ops", "/reports/slow"))
                .toList();
        eventually(() -> gate.arrived.get() == 10);

        var flood = flood(SERVER_THREADS, "/api/slow", i -> "user" + i);

        assertThat(service.get("/actuator/health").statusCode()).isEqualTo(200);
        assertThat(10 + service.held()).isBetween(TOMCAT ? 36 : 27, 36); // Jetty keeps some for itself.
        assertThat(statusesOnceOpened(flood)).containsOnly(200, 503);
        assertThat(statusesOnceOpened(reports)).containsOnly(200);
    }

    @Test
    void theRoomFollowsTheServersSize() {
        assumeTrue(!virtual, "The endpoint lists only platform threads");
        start("weir.pools.api.fair-by=user");
        service.get("/api/hello");

        var resize = service.request("/actuator/executors/" + (TOMCAT ? "tomcat" : "jetty"))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString("{\"maxSize\": 22}"));
        assertThat(service.send(resize).join().statusCode()).isEqualTo(200);
        flood(25, "/api/slow", i -> "user" + i);

        assertThat(service.get("/actuator/health").statusCode()).isEqualTo(200);
        assertThat(service.held()).isBetween(TOMCAT ? 19 : 10, 19);
    }

    @Test
    void theActuatorAndDispatchesWithinTheServerNeedNoPermit() {
        start(
                "weir.pools.api.requests=/api/**, /error, /actuator/**, /livez",
                "weir.pools.api.paused=true",
                "management.endpoint.health.probes.enabled=true",
                "management.endpoint.health.probes.add-additional-paths=true");

        for (String path : List.of("/actuator", "/actuator/health", "/actuator/executors/api", "/livez")) {
            assertThat(service.get(path).statusCode()).as(path).isEqualTo(200);
        }
        assertThat(service.get("/forward").body()).isEqualTo("hello");
        assertThat(service.get("/include").body()).isEqualTo("hello");
        assertThat(service.get("/missing").statusCode()).isEqualTo(404);
        assertThat(submitted()).isZero();
    }

    @Test
    void patternsLeaveOutTheContextAndServletPathsAndTheManagementPort() {
        start(
                "server.servlet.context-path=/shop",
                "spring.mvc.servlet.path=/mvc",
                "management.server.port=0",
                "management.server.address=127.0.0.1",
                "management.endpoints.web.base-path=/api");

        var health = URI.create("http://127.0.0.1:" + service.property("local.management.port") + "/api/health");
        assertThat(service.send(HttpRequest.newBuilder(health)).join().statusCode())
                .isEqualTo(200);
        assertThat(service.get("/shop/mvc/hello").body()).isEqualTo("hello");
        assertThat(submitted()).isZero();
        assertThat(service.get("/shop/mvc/api/hello").body()).isEqualTo("hello");
        assertThat(submitted()).isOne();
    }

    @Test
    void patternsMatchWhereAntPathMatcherFindsTheController() {
        assumeTrue(SpringBootVersion.getVersion().startsWith("3."), "Later versions have no such setting");
        start("spring.mvc.pathmatch.matching-strategy=ant-path-matcher");

        assertThat(service.get("/%61pi/hello").body()).isEqualTo("hello");
        assertThat(submitted()).isOne();
    }

    @Test
    void securityValidationAndTransactionsWorkAsBefore() {
        start("spring.datasource.hikari.maximum-pool-size=3");

        assertThat(service.get("/api/page?number=0").statusCode()).isEqualTo(400);
        assertThat(submitted()).isZero();
        assertThat(service.sendAs("ada", "/api/admin").join().statusCode()).isEqualTo(403);
        assertThat(service.get("/api/admin").statusCode()).isEqualTo(401);
        assertThat(tasksAtRest().failed()).isZero();
        assertThat(service.get("/api/fail").statusCode()).isEqualTo(500);
        assertThat(tasksAtRest().failed()).isOne();

        var waiting = flood(6, "/api/transaction", i -> "ada");
        assertThat(service.get("/actuator/health").statusCode())
                .as("health, which needs the third connection")
                .isEqualTo(200);
        assertThat(statusesOnceOpened(waiting)).containsOnly(200);
    }

    @Test
    void aSlowUploadOrDownloadHoldsNoPermit() throws IOException {
        start("weir.pools.api.max-size=1", "weir.pools.api.queue-capacity=0");
        try (var upload =
                new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(service.property("local.server.port")))) {
            var download = service.send(service.request("/api/download"));
            eventually(() -> gate.arrived.get() == 1);
            upload.getOutputStream()
                    .write(("POST /api/upload HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
                                    + "Content-Type: text/plain\r\nContent-Length: 10\r\n\r\nfirst")
                            .getBytes(US_ASCII));

            assertThat(service.get("/api/hello").statusCode()).isEqualTo(200);

            upload.getOutputStream().write(" half".getBytes(US_ASCII));
            assertThat(new String(upload.getInputStream().readAllBytes(), US_ASCII))
                    .contains("first half");
            assertThat(statusesOnceOpened(List.of(download))).containsOnly(200);
            assertThat(tasksAtRest().succeeded()).isEqualTo(3);
        }
    }

    @Test
    void aServiceThatCallsItselfIsRefusedAndDoesNotHang() {
        start("weir.pools.api.block-timeout=300ms");

        assertThat(twoAtOnce("/api/self")).contains(503).isSubsetOf(200, 503);
        assertThat(service.get("/api/self").statusCode()).isEqualTo(200);
    }

    @Test
    void requestsThatJoinThePoolsOwnFuturesAreRescued() {
        start();

        assertThat(twoAtOnce("/api/own-future")).containsOnly(200);
    }

    @Test
    void requestsThatJoinJdkFuturesOnTheirOwnPoolAreRescued() {
        start();

        assertThat(twoAtOnce("/api/jdk-future")).containsOnly(200);
    }

    @Test
    void aWaiterInsideATransactionGivesUpItsConnection() {
        start(
                "weir.pools.api.max-size=1",
                "weir.pools.api.block-timeout=300ms",
                "spring.datasource.hikari.maximum-pool-size=2");

        assertThat(twoAtOnce("/outer-transaction")).containsExactlyInAnyOrder(200, 503);
    }

    @Test
    void aGracefulShutdownServesTheRequestsThatRunAndThoseThatWait() {
        start("server.shutdown=graceful");
        var inFlight = flood(6, "/api/slow", i -> "ada");

        var closed = CompletableFuture.runAsync(service::close, closing -> new Thread(closing).start());
        eventually(() -> service.send(service.request("/hello").timeout(Duration.ofSeconds(1)))
                .handle((answer, refused) -> answer == null || answer.statusCode() == 503)
                .join());

        assertThat(closed).isNotDone();
        assertThat(statusesOnceOpened(inFlight)).containsOnly(200);
        closed.join();
    }
}
