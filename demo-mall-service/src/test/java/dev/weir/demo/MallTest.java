package dev.weir.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.springframework.boot.test.context.SpringBootTest.WebEnvironment.RANDOM_PORT;

import dev.weir.ManagedExecutor;
import dev.weir.demo.network.Network;
import dev.weir.demo.network.ScriptedNetwork;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.http.MediaType;
import org.springframework.test.context.bean.override.convention.TestBean;
import org.springframework.test.web.servlet.client.RestTestClient;
import org.springframework.test.web.servlet.client.RestTestClient.ResponseSpec;

/** One running shop for all its subclasses. Its time limits are long, so that only a scripted hang reaches them. */
@SpringBootTest(
        webEnvironment = RANDOM_PORT,
        properties = {
            "mall.data-folder=./target/data/${random.uuid}",
            "weir.pools.product-pages.deadline=2s",
            "mall.order-retry-interval=1h",
            "weir.pools.product-detail.run-timeout=1m"
        })
@ExtendWith(OutputCaptureExtension.class)
public abstract class MallTest {

    protected static final ScriptedNetwork network = new ScriptedNetwork();

    @TestBean(methodName = "scriptedNetwork")
    Network replacedNetwork;

    @Autowired
    @Qualifier("product-detail")
    protected ManagedExecutor productPool;

    @Autowired
    @Qualifier("order-processing")
    protected ManagedExecutor orderPool;

    protected RestTestClient http;

    static Network scriptedNetwork() {
        return network;
    }

    @BeforeEach
    void connect(@LocalServerPort int port) {
        http = RestTestClient.bindToServer().baseUrl("http://127.0.0.1:" + port).build();
    }

    @AfterEach
    protected void settle() {
        network.heal();
        for (ManagedExecutor pool : List.of(productPool, orderPool)) {
            http.delete()
                    .uri("/actuator/executors/" + pool.name())
                    .exchange()
                    .expectStatus()
                    .is2xxSuccessful();
            await().until(pool::isQuiet);
        }
    }

    protected ResponseSpec get(String path) {
        return http.get().uri(path).exchange();
    }

    /** Asks as a browser does, and returns the page. */
    protected String browse(String path, int status) {
        return http.get()
                .uri(path)
                .header("Accept", "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8")
                .exchange()
                .expectStatus()
                .isEqualTo(status)
                .expectHeader()
                .contentTypeCompatibleWith(MediaType.TEXT_HTML)
                .returnResult(String.class)
                .getResponseBody();
    }

    protected static void expectProblem(ResponseSpec response, int status, String cause) {
        response.expectStatus()
                .isEqualTo(status)
                .expectBody()
                .jsonPath("detail")
                .value(String.class, detail -> assertThat(detail).contains(cause));
    }

    protected ResponseSpec post(String path, String json) {
        return http.post()
                .uri(path)
                .contentType(MediaType.APPLICATION_JSON)
                .body(json)
                .exchange();
    }

    protected void resize(ManagedExecutor pool, int threads, int queueCapacity) {
        String sizes =
                "{\"coreSize\": %d, \"maxSize\": %d, \"queueCapacity\": %d}".formatted(threads, threads, queueCapacity);
        post("/actuator/executors/" + pool.name(), sizes).expectStatus().isOk();
    }
}
