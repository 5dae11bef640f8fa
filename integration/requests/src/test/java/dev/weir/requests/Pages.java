package dev.weir.requests;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weir.Limited;
import dev.weir.ManagedExecutor;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.validation.constraints.Min;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.http.ResponseEntity;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;

@RestController
class Pages {

    private final ManagedExecutor api;
    private final Gate gate;
    private final Accounts accounts;

    Pages(@Qualifier("api") ManagedExecutor api, Gate gate, Accounts accounts) {
        this.api = api;
        this.gate = gate;
        this.accounts = accounts;
    }

    /** Holds whoever comes to it, until it is opened. */
    static class Gate {
        final AtomicInteger arrived = new AtomicInteger();
        final CountDownLatch opened = new CountDownLatch(1);

        String pass() {
            arrived.incrementAndGet();
            try {
                return opened.await(60, SECONDS) ? "passed" : "never opened";
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    static class Accounts {
        /** It needs a second connection. */
        @Limited("api")
        @Transactional(propagation = Propagation.REQUIRES_NEW)
        String audit() {
            return "audited";
        }
    }

    @GetMapping({"/api/hello", "/hello"})
    String hello() {
        return "hello";
    }

    @GetMapping({"/api/slow", "/reports/slow"})
    String slow() {
        return gate.pass();
    }

    @GetMapping("/api/fail")
    String fail() {
        throw new IllegalStateException("on purpose");
    }

    @GetMapping("/api/admin")
    @PreAuthorize("hasRole('ADMIN')")
    String admin() {
        return "secret";
    }

    @GetMapping("/api/page")
    String page(@RequestParam @Min(1) int number) {
        return "page " + number;
    }

    @GetMapping("/api/transaction")
    @Transactional
    String transaction() {
        return gate.pass();
    }

    @GetMapping("/forward")
    void forward(HttpServletRequest request, HttpServletResponse response) throws ServletException, IOException {
        request.getRequestDispatcher("/api/hello").forward(request, response);
    }

    @GetMapping("/include")
    void include(HttpServletRequest request, HttpServletResponse response) throws ServletException, IOException {
        request.getRequestDispatcher("/api/hello").include(request, response);
    }

    @PostMapping("/api/upload")
    String upload(@RequestBody String body) {
        return body;
    }

    @GetMapping("/api/download")
    StreamingResponseBody download() {
        return out -> out.write(gate.pass().length());
    }

    @GetMapping("/api/self")
    ResponseEntity<Void> self(HttpServletRequest request) {
        gate.pass();
        return RestClient.create()
                .get()
                .uri("http://127.0.0.1:" + request.getLocalPort() + "/api/hello")
                .exchange((sent, answer) ->
                        ResponseEntity.status(answer.getStatusCode()).build());
    }

    @GetMapping("/api/jdk-future")
    String jdkFuture() {
        gate.pass();
        return CompletableFuture.supplyAsync(() -> "joined", api).join();
    }

    @GetMapping("/api/own-future")
    String ownFuture() {
        gate.pass();
        return api.supplyAsync(() -> "joined").join();
    }

    @GetMapping("/outer-transaction")
    @Transactional
    String outerTransaction() {
        gate.pass();
        return accounts.audit();
    }
}
