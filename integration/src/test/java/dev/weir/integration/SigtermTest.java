package dev.weir.integration;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SigtermTest {

    @ParameterizedTest
    @ValueSource(strings = {"3.5.16-web", "4.2.0-web", "4.2.0-webflux"})
    void requestsThenTasksFinishBeforeBeansAreDestroyed(String build) throws Exception {
        try (Server shop = Server.shop(build)) {
            shop.post("/backlog", "");
            var late = Server.send(shop.anonymous("/late"));
            shop.awaitLog("A late request is waiting");

            shop.terminate();

            assertThat(late.join().body()).isEqualTo("served");
            assertThat(shop.log())
                    .containsSubsequence(
                            "Graceful shutdown complete", "Waiting up to 20s", "Ledger closed with 100 entries")
                    .doesNotContain("abandoned", "ERROR");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.5.16-webflux", "4.2.0-web"})
    void aStuckTaskIsReportedAndDoesNotBlockTheExit(String build) throws Exception {
        try (Server shop = Server.shop(build, "--weir.shutdown-timeout=500ms")) {
            shop.post("/stuck", "");

            shop.terminate();

            assertThat(shop.log())
                    .containsSubsequence(
                            "Pool 'reports' stopped at the weir.shutdown-timeout of 500ms",
                            "1 interrupted, 3 abandoned, 1 still running",
                            "Ledger closed with 0 entries")
                    .doesNotContain("Pool 'mail' stopped at");
        }
    }
}
