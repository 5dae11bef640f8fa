package dev.weir.demo.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.ManagedExecutor;
import dev.weir.demo.MallTest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.test.web.servlet.client.RestTestClient.ResponseSpec;

class ReportTest extends MallTest {

    private static final String HANGING = "/reports/summary?tenant=elm";
    private static final String OTHER = "/reports/summary?tenant=fir";

    @Autowired
    Ledgers ledgers;

    @Autowired
    @Qualifier("reports")
    ManagedExecutor reports;

    @BeforeEach
    @AfterEach
    void reset() {
        ledgers.restart("elm");
        http.delete()
                .uri("/actuator/executors/reports")
                .exchange()
                .expectStatus()
                .isOk();
        await().until(reports::isQuiet);
    }

    @Test
    void aHangingRequestHoldsAPermitUntilItsLedgerRestarts() {
        resize(reports, 1, 0);
        CompletableFuture<ResponseSpec> hanging = hang();

        expectProblem(get(OTHER), 503, "The shop is busy");

        ledgers.restart("elm");
        expectProblem(hanging.join(), 502, "The ledger of elm was restarted");
        get(OTHER).expectStatus().isOk();
    }

    @Test
    void aTenantOverItsShareGetsA429WhileAnotherIsServed() {
        resize(reports, 12, 1);
        reports.reconfigure(settings -> settings.maxActivePerGroup(1));
        CompletableFuture<ResponseSpec> running = hang();
        CompletableFuture<ResponseSpec> waiting = send();
        await().until(() -> reports.snapshot().queue().size() == 1);

        ResponseSpec refused = get(HANGING).expectHeader().valueEquals("Retry-After", "1");

        expectProblem(refused, 429, "over its share");
        get(OTHER).expectStatus().isOk().expectBody().json("{\"tenant\": \"fir\"}");
        ledgers.restart("elm");
        running.join().expectStatus().isEqualTo(502);
        waiting.join().expectStatus().isOk();
    }

    @Test
    void aBadTenantIsRefusedWithTheRule() {
        for (String query : List.of("", "?tenant=", "?tenant=<b>", "?tenant=" + "a".repeat(21))) {
            expectProblem(get("/reports/export" + query), 400, "tenant must be 1 to 20 letters");
        }
    }

    /** Returns once the request is inside its ledger's call. */
    private CompletableFuture<ResponseSpec> hang() {
        ledgers.hang("elm");
        CompletableFuture<ResponseSpec> response = send();
        await().untilAsserted(() -> assertThat(get("/actuator/executors/reports/tasks")
                        .returnResult(String.class)
                        .getResponseBody())
                .contains("ReportController.summary", "\"tenant\":\"elm\"", "CountDownLatch.await"));
        return response;
    }

    private CompletableFuture<ResponseSpec> send() {
        return CompletableFuture.supplyAsync(() -> get(HANGING), request -> new Thread(request).start());
    }
}
