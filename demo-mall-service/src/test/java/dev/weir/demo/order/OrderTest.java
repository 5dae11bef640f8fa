package dev.weir.demo.order;

import static dev.weir.demo.network.Remote.WAREHOUSE;
import static dev.weir.demo.order.Order.Status.CONFIRMED;
import static dev.weir.demo.order.Order.Status.OUT_OF_STOCK;
import static dev.weir.demo.order.Order.Status.PLACED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.demo.MallTest;
import dev.weir.demo.order.Order.Status;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.http.MediaType;
import org.springframework.test.web.servlet.client.RestTestClient.ResponseSpec;

/** Each test orders a SKU of its own, which starts with a stock of 100. */
class OrderTest extends MallTest {

    @Autowired
    OrderProcessor processor;

    @Autowired
    Orders orders;

    @Test
    void isAcceptedFirstAndProcessedInTheBackground() {
        network.hang(WAREHOUSE);
        Order order = place("ada", 10, 3);
        assertThat(statuses(order)).containsExactly(PLACED);

        settle();

        assertThat(statuses(order)).containsExactly(CONFIRMED);
        expectStock(10, 97);
    }

    @Test
    void oneCustomersOrdersWaitForEachOtherButNotForAnotherCustomers() {
        network.hang(WAREHOUSE);
        Order first = place("ada", 11, 60);
        Order second = place(" ada ", 11, 60);
        Order third = place("ada", 11, 40);
        place("bo", 12, 1);
        await().until(() -> orderPool.snapshot().threads().active() == 2);
        assertThat(orderPool.snapshot().queue().size()).isEqualTo(2);

        settle();

        assertThat(statuses(first, second, third)).containsExactly(CONFIRMED, OUT_OF_STOCK, CONFIRMED);
        expectStock(11, 0);
    }

    @Test
    void aFailureIsLoggedAndTheOrderKeepsItsTurn(CapturedOutput log) {
        network.fail(WAREHOUSE);
        Order failed = place("ada", 13, 60);
        await().until(orderPool::isQuiet);
        assertThat(log).contains("order-processing", "process-orders", "warehouse is down");
        assertThat(statuses(failed)).containsExactly(PLACED);

        network.heal();
        Order later = place("ada", 13, 60);
        settle();

        assertThat(statuses(failed, later)).containsExactly(CONFIRMED, OUT_OF_STOCK);
    }

    @Test
    void anOrderThatThePoolRejectedIsRetried() {
        resize(orderPool, 1, 0);
        network.hang(WAREHOUSE);
        place("ada", 14, 1);
        Order rejected = place("bo", 14, 1);
        settle();
        assertThat(statuses(rejected)).containsExactly(PLACED);

        processor.retryUnfinished();
        settle();

        assertThat(statuses(rejected)).containsExactly(CONFIRMED);
    }

    @Test
    void anOrderThatIsSentTwiceIsSavedOnce() {
        Order first = accepted(send("twice", 19, 3));
        settle();

        Order second = accepted(send("twice", 19, 3));
        settle();

        assertThat(second).isEqualTo(new Order(first.id(), "ada", 19, 3, CONFIRMED));
        expectStock(19, 97);
        assertThat(accepted(send("another", 19, 3)).id()).isGreaterThan(first.id());
    }

    @Test
    void copiesOfAnOrderThatArriveTogetherAreSavedOnce() {
        for (int round = 0; round < 10; round++) {
            String key = "together " + round;
            Phaser start = new Phaser(4);
            Supplier<Long> copy = () -> {
                start.arriveAndAwaitAdvance();
                return orders.place("ada", 25, 1, key).id();
            };

            var ids = Stream.generate(() -> CompletableFuture.supplyAsync(copy, task -> new Thread(task).start()))
                    .limit(4)
                    .toList();

            assertThat(ids.stream().map(CompletableFuture::join).distinct()).hasSize(1);
        }
        processor.retryUnfinished();
        settle();
        expectStock(25, 90);
    }

    @Test
    void aKeyBelongsToTheFirstOrderThatWasSavedUnderIt() {
        expectProblem(send("reused", 999, 1), 404, "There is no product 999");
        Order saved = accepted(send("reused", 21, 1));

        expectProblem(send("reused", 21, 2), 422, "used for a different order");
        expectProblem(send("k".repeat(101), 21, 1), 400, "Idempotency-Key must be 1 to 100");

        assertThat(orders.latest(1)).extracting(Order::id).containsExactly(saved.id());
    }

    @Test
    void invisibleCharactersAroundANameAreDropped() {
        assertThat(place("\\u00a0Zoe\\u0308\\u00a0李\\u200b ", 22, 1).customer()).isEqualTo("Zoe\u0308\u00a0李");
    }

    @Test
    void anOrdersPageGivesItsStatusInWords() {
        Order order = place("ada", 23, 101);
        settle();

        assertThat(browse("/orders/" + order.id(), 200))
                .contains("Out of stock")
                .doesNotContain("OUT_OF_STOCK");
    }

    @Test
    void finishingTwiceTakesTheStockOnce() {
        Order order = orders.place("ada", 15, 10, null);

        orders.finish(order);
        orders.finish(order);

        expectStock(15, 90);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"skuId": 1, "quantity": 1}                         | 400 | customer must not be blank
            {"customer": "a\\u0000", "skuId": 1, "quantity": 1} | 400 | customer must be text on one line
            {"customer": "a\\u2028b", "skuId": 1, "quantity": 1} | 400 | customer must be text on one line
            {"customer": "\\u00a0", "skuId": 1, "quantity": 1}  | 400 | customer must not be blank
            {"customer": "\\u200b\\u202f\\ufeff", "skuId": 1, "quantity": 1} | 400 | customer must not be blank
            {"customer": "\\u3164\\ufe0f", "skuId": 1, "quantity": 1} | 400 | customer must not be blank
            {"customer": "ada", "quantity": 1}                  | 400 | skuId must not be null
            {"customer": "ada", "skuId": 1, "quantity": 0}      | 400 | quantity must be greater than 0
            {"customer": "ada", "skuId": 1, "quantity": 1.5}    | 400 | quantity must be a whole number
            {"customer": "ada", "skuId": 1, "quantity": 3000000000} | 400 | quantity is out of range
            {"customer": [], "skuId": 1, "quantity": 1}         | 400 | customer must be text
            []                                                  | 400 | The body must be one JSON object
            {"customer": "ada", "skuId": 999, "quantity": 1}    | 404 | There is no product 999
            """)
    void aBadOrderIsRefusedWithItsCause(String json, int status, String cause) {
        post("/orders", json)
                .expectStatus()
                .isEqualTo(status)
                .expectBody()
                .jsonPath("detail")
                .isEqualTo(cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"text/html", "application/xml", "text/plain", "nonsense"})
    void anOrderWhoseAnswerCannotBeReadIsNotSaved(String accept) {
        List<Order> before = orders.latest(1);

        placeAccepting(accept).expectStatus().isEqualTo(406);

        assertThat(orders.latest(1)).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"*/*", "text/html, */*;q=0.8", "application/*", "application/json;charset=ISO-8859-1"})
    void anOrderThatIsSavedIsAnswered(String accept) {
        Order answer = placeAccepting(accept)
                .expectStatus()
                .isAccepted()
                .returnResult(Order.class)
                .getResponseBody();

        assertThat(orders.latest(1)).extracting(Order::id).containsExactly(answer.id());
    }

    @Test
    void anUnknownOrderIsNamed() {
        expectProblem(get("/orders/987654"), 404, "There is no order 987654");
        expectProblem(get("/orders/first"), 400, "id is 'first', but must be a whole number");
        expectProblem(get("/orders/" + "9".repeat(20)), 400, "id is out of range");
    }

    @Test
    void ordersAreListedNewestFirst() {
        place("ada", 17, 1);
        Order last = place("bo", 17, 1);

        get("/orders")
                .expectBody()
                .jsonPath("[0].id")
                .isEqualTo(last.id())
                .jsonPath("[1].customer")
                .isEqualTo("ada");
    }

    @Test
    void aCustomersNameStaysText() {
        Order order = place("<b>Ada</b>", 18, 1);

        assertThat(browse("/orders/" + order.id(), 200))
                .contains("&lt;b&gt;Ada")
                .doesNotContain("<b>");
    }

    private ResponseSpec placeAccepting(String accept) {
        return http.post()
                .uri("/orders")
                .header("Accept", accept)
                .contentType(MediaType.APPLICATION_JSON)
                .body("{\"customer\": \"ada\", \"skuId\": 16, \"quantity\": 1}")
                .exchange();
    }

    private Order place(String customer, long skuId, int quantity) {
        String json = "{\"customer\": \"%s\", \"skuId\": %d, \"quantity\": %d}".formatted(customer, skuId, quantity);
        return accepted(post("/orders", json));
    }

    private ResponseSpec send(String key, long skuId, int quantity) {
        return http.post()
                .uri("/orders")
                .header("Idempotency-Key", key)
                .contentType(MediaType.APPLICATION_JSON)
                .body(new NewOrder("ada", skuId, quantity))
                .exchange();
    }

    private static Order accepted(ResponseSpec answer) {
        return answer.expectStatus().isAccepted().returnResult(Order.class).getResponseBody();
    }

    private List<Status> statuses(Order... placed) {
        return Stream.of(placed)
                .map(order -> get("/orders/" + order.id())
                        .returnResult(Order.class)
                        .getResponseBody()
                        .status())
                .toList();
    }

    private void expectStock(long skuId, int stock) {
        get("/products/" + skuId).expectBody().jsonPath("sku.stock").isEqualTo(stock);
    }
}
