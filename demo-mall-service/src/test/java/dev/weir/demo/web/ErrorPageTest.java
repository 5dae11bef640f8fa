package dev.weir.demo.web;

import static dev.weir.demo.network.Remote.DESCRIPTION;
import static dev.weir.demo.network.Remote.PROMOTION;
import static dev.weir.demo.network.Remote.SKU;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.demo.MallTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jdbc.core.simple.JdbcClient;

class ErrorPageTest extends MallTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /products/301    | 404 | There is no product 301
            /products/kettle | 400 | but must be a whole number
            /products/1 2    | 400 | but must be a whole number
            /products/0x10   | 400 | but must be a whole number
            /orders/0x1      | 400 | but must be a whole number
            /basket/         | 404 | There is no page at /basket/
            /orders/987654   | 404 | There is no order 987654
            /basket          | 404 | There is no page at /basket
            """)
    void aBadAddressIsExplained(String path, int status, String cause) {
        assertThat(browse(path, status)).contains(cause, "href=\"/\"");
        expectProblem(get(path), status, cause);
    }

    @Test
    void aSlowEssentialLookupIsNamedAndAnIdleShopIsNotCalledBusy() {
        network.hang(PROMOTION);
        network.hang(DESCRIPTION);

        assertThat(browse("/products/1", 503))
                .contains("The description lookup was too slow")
                .doesNotContain("busy", "promotion");
    }

    @Test
    void aFailedLookupIsNamedWithoutItsMessage() {
        network.fail(PROMOTION);
        network.fail(DESCRIPTION);

        assertThat(browse("/products/1", 500))
                .contains("The description lookup failed")
                .doesNotContain("is down");
    }

    @Test
    void aFullPoolIsCalledBusy() {
        resize(productPool, 1, 0);
        network.hang(SKU);
        productPool.execute(() -> network.roundTrip(SKU));

        assertThat(browse("/products/1", 503)).contains("The shop is busy");
    }

    @Test
    void anUnexpectedFailureGetsAPageToo(@Autowired JdbcClient jdbc) {
        jdbc.sql("alter table orders rename to hidden").update();
        try {
            assertThat(browse("/orders/1", 500))
                    .contains("Its log has the cause")
                    .doesNotContain("Whitelabel", "select");
        } finally {
            jdbc.sql("alter table hidden rename to orders").update();
        }
    }

    @Test
    void whatTheVisitorTypedStaysText() {
        assertThat(browse("/products/<b>", 400)).contains("&lt;b&gt;").doesNotContain("<b>");
    }
}
