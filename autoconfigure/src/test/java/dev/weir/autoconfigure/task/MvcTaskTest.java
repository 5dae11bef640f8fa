package dev.weir.autoconfigure.task;

import static dev.weir.autoconfigure.Applications.await;
import static dev.weir.autoconfigure.Applications.eventually;
import static dev.weir.autoconfigure.Applications.occupy;
import static dev.weir.autoconfigure.Applications.pool;
import static dev.weir.autoconfigure.Applications.tasksAtRest;
import static dev.weir.autoconfigure.Applications.threadName;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import dev.weir.Outcome;
import dev.weir.PoolSnapshot;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import dev.weir.autoconfigure.testing.WebApp;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.WebAsyncTask;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;

/** A controller's asynchronous work on a real server. The requests' own timeout is longer than any test waits. */
class MvcTaskTest {

    private static WebApp app;

    @RestController
    static class Pages {
        final AtomicInteger calls = new AtomicInteger();
        final CountDownLatch answered = new CountDownLatch(1);

        /** An early exception would race with MVC's answer to the timeout. */
        private String hang() throws InterruptedException {
            try {
                new CountDownLatch(1).await();
                return "unreachable";
            } finally {
                await(answered);
            }
        }

        private String work(String mode) throws Exception {
            calls.incrementAndGet();
            return switch (mode) {
                case "fail" -> throw new IOException("on purpose");
                case "hang" -> hang();
                default -> threadName();
            };
        }

        @GetMapping("/callable")
        Callable<String> callable(@RequestParam(name = "mode", defaultValue = "") String mode) {
            return () -> work(mode);
        }

        @GetMapping("/task")
        WebAsyncTask<String> task(@RequestParam(name = "mode", defaultValue = "") String mode) {
            return new WebAsyncTask<>(() -> work(mode));
        }

        @GetMapping("/stream")
        StreamingResponseBody stream(@RequestParam(name = "mode", defaultValue = "") String mode) {
            return out -> {
                try {
                    out.write(work(mode).getBytes(StandardCharsets.UTF_8));
                } catch (Exception e) {
                    throw new IOException(e);
                }
            };
        }

        @GetMapping("/on")
        WebAsyncTask<String> on(
                @RequestParam("pool") String pool,
                @RequestParam(name = "mode", defaultValue = "") String mode,
                @RequestParam(name = "timeout", defaultValue = "60000") Long timeout) {
            return new WebAsyncTask<>(timeout, pool, () -> work(mode));
        }

        @ExceptionHandler
        ResponseEntity<String> busy(TaskRejectedException e) {
            return ResponseEntity.status(429).body(e.getMessage());
        }
    }

    @BeforeAll
    static void start() {
        app = new WebApp(
                WebApplicationType.SERVLET,
                List.of(Pages.class),
                "spring.mvc.async.request-timeout=60s",
                "weir.default-pool=web",
                "weir.pools.web.max-size=1",
                "weir.pools.patient.max-size=1",
                "weir.pools.discarding.max-size=1",
                "weir.pools.discarding.queue-capacity=0",
                "weir.pools.discarding.rejection-policy=discard",
                "weir.pools.evicting.max-size=1",
                "weir.pools.evicting.queue-capacity=1",
                "weir.pools.evicting.rejection-policy=discard-oldest");
    }

    @AfterAll
    static void stop() {
        app.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"callable", "task", "stream"})
    void successAndFailureAreCountedUnderTheMethodsName(String page) {
        ManagedExecutor pool = app.pool("web");
        PoolSnapshot.Tasks before = tasksAtRest(pool);

        assertThat(app.get("/" + page).body()).startsWith("web-");
        assertThat(app.get("/" + page + "?mode=fail").status()).isEqualTo(500);

        PoolSnapshot.Tasks after = tasksAtRest(pool);
        assertThat(after.submitted() - before.submitted()).isEqualTo(2);
        assertThat(after.succeeded() - before.succeeded()).isOne();
        assertThat(after.failed() - before.failed()).isOne();
        assertThat(pool.diagnose().toString()).contains("Pages." + page);
    }

    @ParameterizedTest
    @ValueSource(strings = {"callable", "task", "stream"})
    void theClientOfAnExpiredTaskGetsAnErrorAtOnce(String page) {
        ManagedExecutor pool = app.pool("web");
        long expired = tasksAtRest(pool).count(Outcome.EXPIRED);
        CountDownLatch release = occupy(pool);
        pool.reconfigure(settings -> settings.queueTimeout(Duration.ofMillis(20)));
        try {
            assertRefused(request("/" + page), "web");
        } finally {
            app.context().getBean(ExecutorRegistry.class).reset("web", "the test");
            release.countDown();
        }
        assertThat(tasksAtRest(pool).count(Outcome.EXPIRED) - expired).isOne();
    }

    @Test
    void theClientOfADiscardedTaskGetsAnErrorAtOnce() {
        CountDownLatch release = occupy(app.pool("discarding"));

        assertRefused(request("/on?pool=discarding"), "discarding");

        release.countDown();
        assertThat(tasksAtRest(app.pool("discarding")).count(Outcome.DISCARDED)).isOne();
    }

    @Test
    void theClientOfAnEvictedTaskGetsAnErrorAtOnce() {
        ManagedExecutor pool = app.pool("evicting");
        CountDownLatch release = occupy(pool);
        Request request = request("/on?pool=evicting");
        eventually(() -> {
            if (pool.snapshot().tasks().submitted() >= 2) {
                pool.execute(() -> {});
            }
            return request.response().isDone();
        });

        assertRefused(request, "evicting");
        release.countDown();
    }

    @Test
    void aRequestThatTimesOutInterruptsItsTaskWhichCountsAsCancelled() {
        assertThat(app.get("/on?pool=patient&mode=hang&timeout=100").status()).isEqualTo(503);
        app.context().getBean(Pages.class).answered.countDown();

        PoolSnapshot.Tasks tasks = tasksAtRest(app.pool("patient"));
        assertThat(tasks.submitted()).isOne();
        assertThat(tasks.cancelled()).isOne();
    }

    private record Request(int callsBefore, CompletableFuture<WebApp.Response> response) {}

    private static Request request(String path) {
        return new Request(calls(), CompletableFuture.supplyAsync(() -> app.get(path)));
    }

    private static void assertRefused(Request request, String pool) {
        WebApp.Response response = request.response().orTimeout(10, SECONDS).join();
        assertThat(response.status()).isEqualTo(429);
        assertThat(response.body()).startsWith("Pool '" + pool + "' dropped task 'Pages.");
        assertThat(calls()).isEqualTo(request.callsBefore());
    }

    private static int calls() {
        return app.context().getBean(Pages.class).calls.get();
    }
}
