package dev.weir.autoconfigure.task;

import static dev.weir.autoconfigure.Applications.tasksAtRest;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.testing.WebApp;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.jetty.servlet.JettyServletWebServerFactory;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpStatus;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.web.ErrorResponseException;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;

/** What a client causes is no failure of the pool's, on a real server. */
@ExtendWith(OutputCaptureExtension.class)
class ClientErrorsTest {

    @ResponseStatus(HttpStatus.NOT_FOUND)
    static class NoSuchOrder extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    @RestController
    record Pages(@Qualifier("web") ManagedExecutor pool) {

        static String fail(String how) {
            throw switch (how) {
                case "status" -> new ResponseStatusException(HttpStatus.NOT_FOUND);
                case "response" -> new ErrorResponseException(HttpStatus.NOT_FOUND);
                case "annotation" -> new NoSuchOrder();
                case "cause" -> new IllegalStateException(new NoSuchOrder());
                case "database" -> new IllegalStateException(new IOException("Connection reset by peer"));
                default -> new ResponseStatusException(HttpStatus.BAD_GATEWAY, "down", new NoSuchOrder());
            };
        }

        @GetMapping("/callable")
        Callable<String> callable(@RequestParam("how") String how) {
            return () -> fail(how);
        }

        @GetMapping("/future")
        CompletableFuture<String> future(@RequestParam("how") String how) {
            var read = new CompletableFuture<String>();
            CompletableFuture<String> answer =
                    pool.supplyAsync(() -> fail(read.join())).copy();
            read.complete(how);
            return answer;
        }

        @GetMapping("/download")
        StreamingResponseBody download() {
            return out -> {
                for (int block = 0; block < 100_000; block++) {
                    out.write(new byte[16_384]);
                }
            };
        }
    }

    @EnableAsync
    static class Mail {
        @Async
        void send() {
            Pages.fail("annotation");
        }
    }

    static class Jetty {
        @Bean
        JettyServletWebServerFactory server() {
            return new JettyServletWebServerFactory();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void onlyTheApplicationsOwnFailuresAreErrors(boolean jetty, CapturedOutput log) throws IOException {
        List<Class<?>> beans = jetty ? List.of(Pages.class, Mail.class, Jetty.class) : List.of(Pages.class, Mail.class);
        try (var app =
                new WebApp(WebApplicationType.SERVLET, beans, "weir.default-pool=web", "weir.pools.web.max-size=4")) {
            ManagedExecutor pool = app.pool("web");
            for (String how : List.of("status", "response", "annotation", "cause")) {
                assertThat(app.get("/callable?how=" + how).status()).isEqualTo(404);
                assertThat(app.get("/future?how=" + how).status()).isEqualTo(404);
            }
            for (int client = 0; client < 12; client++) {
                hangUp(app.context().getEnvironment().getRequiredProperty("local.server.port", int.class));
            }
            assertThat(tasksAtRest(pool).submitted()).isEqualTo(20);
            assertThat(pool.diagnose().failures()).isEmpty();

            app.get("/callable?how=gateway");
            app.get("/callable?how=database");
            pool.execute(() -> Pages.fail("status")); // Nobody gets these as an answer.
            pool.named("unread").submit(() -> Pages.fail("status"));
            app.context().getBean(Mail.class).send();

            tasksAtRest(pool);
            assertThat(pool.diagnose().failures()).hasSize(5);
            assertThat(log).contains("Unexpected exception occurred invoking async method");
        }
    }

    private static void hangUp(int port) throws IOException {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream().write("GET /download HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(US_ASCII));
            assertThat(socket.getInputStream().readNBytes(1000)).hasSize(1000);
        }
    }
}
