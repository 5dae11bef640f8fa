package dev.weir.demo.product;

import static dev.weir.demo.network.Remote.ATTRIBUTES;
import static dev.weir.demo.network.Remote.DESCRIPTION;
import static dev.weir.demo.network.Remote.IMAGES;
import static dev.weir.demo.network.Remote.PROMOTION;
import static dev.weir.demo.network.Remote.SKU;
import static dev.weir.demo.network.Remote.SPECIFICATIONS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.demo.MallTest;
import dev.weir.demo.network.Remote;
import java.util.List;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.test.web.servlet.client.RestTestClient.ResponseSpec;

class ProductPageTest extends MallTest {

    @Test
    void hasAllSixParts() {
        get("/products/1").expectStatus().isOk().expectBody().json("""
                {
                  "sku": {"id": 1, "title": "Alder backpack, blue, large", "price": 31.90},
                  "saleAttributes": [
                    {"name": "Colour", "options": ["blue", "green", "red"]},
                    {"name": "Size", "options": ["large", "small"]}],
                  "description": "A backpack from the Alder range, made for daily use and easy to repair.",
                  "specificationGroups": [
                    {"name": "Package", "specifications": [
                      {"name": "Height", "detail": "23 cm"}, {"name": "Weight", "detail": "403 g"}]},
                    {"name": "Service"}],
                  "images": ["1-front.jpg", "1-side.jpg", "1-top.jpg"],
                  "promotion": {"title": "Launch offer", "percentOff": 15},
                  "degraded": false,
                  "missing": []
                }""");
    }

    @Test
    void isCompleteWhenThereIsNoPromotion() {
        get("/products/300").expectBody().json("{\"promotion\": null, \"degraded\": false}");
    }

    @Test
    void loadsInTwoWavesOfThree() {
        // A lookup returns only once the other two of its wave have started.
        for (List<Remote> wave :
                List.of(List.of(SKU, IMAGES, PROMOTION), List.of(ATTRIBUTES, DESCRIPTION, SPECIFICATIONS))) {
            Phaser together = new Phaser(wave.size());
            wave.forEach(remote -> network.on(remote, together::arriveAndAwaitAdvance));
        }

        get("/products/1").expectStatus().isOk().expectBody().json("{\"degraded\": false}");
    }

    @Test
    void anUnknownSkuIsNotFoundAndIsNoTaskFailure() {
        long failed = productPool.snapshot().tasks().failed();

        get("/products/301").expectStatus().isNotFound().expectBody().json("{\"detail\": \"There is no product 301\"}");
        get("/products/kettle").expectStatus().isBadRequest();

        settle();
        assertThat(productPool.snapshot().tasks().failed()).isEqualTo(failed);
    }

    @Test
    void isServedWithoutAFailedPartWhichIsLoggedOnce(CapturedOutput log) {
        network.fail(IMAGES);

        get("/products/1").expectStatus().isOk().expectBody().json("""
                {"images": [], "promotion": {"percentOff": 15}, "degraded": true, "missing": ["images"]}""");

        settle();
        assertThat(log).containsOnlyOnce("IllegalStateException: images is down");
    }

    @Test
    void isServedWithoutALatePart() {
        network.hang(PROMOTION);

        get("/products/1").expectStatus().isOk().expectBody().json("""
                {"sku": {"id": 1}, "promotion": null, "degraded": true, "missing": ["promotion"]}""");
    }

    @Test
    void aLateEssentialPartIsNamedAndMeansTryAgain() {
        network.hang(DESCRIPTION);

        ResponseSpec response = get("/products/1");

        expectTryAgain(response);
        expectProblem(response, 503, "The description lookup was too slow");
    }

    @Test
    void aFailedEssentialPartCancelsItsSiblings() {
        List.of(IMAGES, PROMOTION, ATTRIBUTES, SPECIFICATIONS).forEach(network::hang);
        network.on(DESCRIPTION, () -> {
            await().until(() -> productPool.snapshot().threads().active() == 5);
            throw new IllegalStateException("description is down");
        });
        long cancelled = productPool.snapshot().tasks().cancelled();

        get("/products/1").expectStatus().isEqualTo(500);

        settle();
        assertThat(productPool.snapshot().tasks().cancelled()).isEqualTo(cancelled + 4);
    }

    @Test
    void aFullPoolRefusesThePageWhole() {
        resize(productPool, 1, 0);
        network.hang(SKU);
        productPool.execute(() -> network.roundTrip(SKU));
        long submitted = productPool.snapshot().tasks().submitted();

        expectTryAgain(get("/products/1"));

        assertThat(productPool.snapshot().tasks().submitted()).isEqualTo(submitted + 1);
    }

    @Test
    void aBrowserGetsATimelineOfTheLookups() {
        network.fail(PROMOTION);

        assertThat(browse("/products/1", 200))
                .contains("<h1>Alder backpack, blue, large</h1>", "Shown without: promotion.", "product-detail-")
                .contains("<strong>sku</strong>", "<strong>images</strong>", "<strong>promotion</strong>")
                .contains(
                        "<strong>attributes</strong>",
                        "<strong>description</strong>",
                        "<strong>specifications</strong>")
                .containsOnlyOnce(">failed<");
    }

    @Test
    void catalogueTextStaysText(@Autowired JdbcClient jdbc) {
        jdbc.sql("update sku set title = '<b>Tea & Co</b>' where id = 2").update();

        assertThat(browse("/products/2", 200)).contains("&lt;b&gt;Tea &amp; Co").doesNotContain("<b>");
    }

    private static void expectTryAgain(ResponseSpec response) {
        response.expectStatus().isEqualTo(503).expectHeader().valueEquals("Retry-After", "1");
    }
}
