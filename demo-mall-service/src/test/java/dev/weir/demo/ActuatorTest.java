package dev.weir.demo;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ActuatorTest extends MallTest {

    @Test
    void showsThePoolAsConfigured() {
        get("/actuator/executors/product-detail").expectBody().json("""
                {"name": "product-detail", "settings": {"coreSize": 8, "maxSize": 32, "queueCapacity": 200}}""");
    }

    @Test
    void aResizeShowsInPrometheusFormat() {
        resize(productPool, 48, 200);

        assertThat(get("/actuator/prometheus").returnResult(String.class).getResponseBody())
                .contains("executor_pool_max_threads{name=\"product-detail\"} 48.0");
    }

    @Test
    void aDelayMustBeInRange() {
        post("/actuator/network/promotion", "{\"delay\": \"600ms\"}")
                .expectStatus()
                .isNoContent();
        post("/actuator/network/promotion", "{\"delay\": \"-1s\"}")
                .expectStatus()
                .isBadRequest();
        post("/actuator/network/promotion", "{\"delay\": \"1h\"}")
                .expectStatus()
                .isBadRequest();
    }
}
