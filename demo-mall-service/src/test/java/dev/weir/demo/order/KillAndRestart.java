package dev.weir.demo.order;

import static dev.weir.demo.order.Order.Status.CONFIRMED;
import static dev.weir.demo.order.Order.Status.PLACED;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingInt;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;
import org.springframework.web.client.RestClientResponseException;
import tools.jackson.databind.JsonNode;

/**
 * Kills the shop again and again on one database, and then checks every order that it answered with 202. It takes real time,
 * because H2 reuses file space only after 45 seconds. {@code .ci/kill} runs it.
 */
class KillAndRestart {

    private static final long SEED = Long.getLong("kill.seed", 1);
    private static final int ROUNDS = Integer.getInteger("kill.rounds", 6);
    private static final int CLIENTS = 6;

    /** Few enough that some run out of stock, and far enough apart to be on different pages of the table. */
    private static final List<Long> SKUS =
            IntStream.rangeClosed(0, 23).mapToObj(n -> 1 + 13L * n).toList();

    private final Random random = new Random(SEED);
    private final Queue<Order> accepted = new ConcurrentLinkedQueue<>();

    @ParameterizedTest
    @ValueSource(strings = {"default", "postgres"})
    @Execution(ExecutionMode.CONCURRENT)
    void everyAcceptedOrderIsKeptAndProcessedOnce(String profile) throws Exception {
        Path folder = Files.createTempDirectory(Path.of("target"), "kill-" + profile);
        try (ShopProcess shop = new ShopProcess(profile, folder)) {
            RestClient http = shop.client();
            placeInTurn(http, 6, "before the pause", 300);
            Thread.sleep(61_000);
            placeInTurn(http, 3, "after the pause", 1);
        }
        for (int round = 0; round < ROUNDS; round++) {
            try (ShopProcess shop = new ShopProcess(profile, folder)) {
                switch (round % 6) {
                    case 1 -> runIntoStartUp(shop);
                    case 3 -> runIntoShutdown(shop, round);
                    case 5 -> leaveUnprocessed(shop);
                    default -> killUnderLoad(shop, round);
                }
            }
        }
        try (ShopProcess shop = new ShopProcess(profile, folder)) {
            check(shop.client());
        }
        assertThat(Files.exists(folder.resolve("mall.mv.db"))).as("ran on H2").isEqualTo(profile.equals("default"));
        System.out.printf("%s: kept %d orders through %d kills, seed %d%n", profile, accepted.size(), ROUNDS + 1, SEED);
    }

    private void runIntoStartUp(ShopProcess shop) throws Exception {
        shop.awaitLog(Pattern.compile("HikariPool-1 - Starting"));
        Thread.sleep(random.nextInt(600));
    }

    private void runIntoShutdown(ShopProcess shop, int round) throws Exception {
        CompletableFuture<Void> clients = load(shop.client(), round, 20);
        clients.join();
        shop.stop();
        shop.awaitLog(Pattern.compile("HikariPool-1 - Shutdown initiated"));
        Thread.sleep(random.nextInt(100));
    }

    /** Nobody orders again under this name, so only the retry after the restart can process these. */
    private void leaveUnprocessed(ShopProcess shop) throws IOException {
        RestClient http = shop.client();
        post(http, "/actuator/network/warehouse", Map.of("delay", "60s")).toBodilessEntity();
        for (int n = 1 + random.nextInt(4); n > 0; n--) {
            place(http, "unprocessed", 300, 1);
        }
    }

    private void killUnderLoad(ShopProcess shop, int round) throws IOException {
        int killAt = accepted.size() + 20 + random.nextInt(200);
        CompletableFuture<Void> clients = load(shop.client(), round, Integer.MAX_VALUE);
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(1))
                .until(() -> accepted.size() >= killAt || clients.isDone());
        assertThat(clients).isNotDone();
        shop.close();
        clients.join();
    }

    /** Each client places its orders, or as many as the shop lives to answer. */
    private CompletableFuture<Void> load(RestClient http, int round, int ordersEach) {
        List<CompletableFuture<Void>> clients = new ArrayList<>();
        for (int client = 0; client < CLIENTS; client++) {
            String customer = "round " + round + " client " + client;
            Random draws = new Random(random.nextLong());
            Runnable orders = () -> {
                try {
                    for (int n = 0; n < ordersEach; n++) {
                        place(http, customer, SKUS.get(draws.nextInt(SKUS.size())), 1 + draws.nextInt(9));
                    }
                } catch (RestClientResponseException refused) {
                    throw refused;
                } catch (RestClientException killed) {
                    // No answer, so the order may be saved or not.
                }
            };
            clients.add(CompletableFuture.runAsync(orders, task -> new Thread(task).start()));
        }
        return CompletableFuture.allOf(clients.toArray(CompletableFuture<?>[]::new));
    }

    private void placeInTurn(RestClient http, int count, String customer, long skuId) {
        for (int n = 0; n < count; n++) {
            long id = place(http, customer, skuId, 1).id();
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> find(http, id).get(0).status() == CONFIRMED);
        }
    }

    private Order place(RestClient http, String customer, long skuId, int quantity) {
        ResponseEntity<Order> answer = post(
                        http, "/orders", Map.of("customer", customer, "skuId", skuId, "quantity", quantity))
                .toEntity(Order.class);
        assertThat(answer.getStatusCode()).isEqualTo(HttpStatus.ACCEPTED);
        accepted.add(answer.getBody());
        return answer.getBody();
    }

    private void check(RestClient http) {
        assertThat(accepted).extracting(Order::id).as("ids, seed %d", SEED).doesNotHaveDuplicates();

        // An order that was saved but not answered takes stock too, so look at every id.
        long lastId =
                http.get().uri("/orders").retrieve().body(Order[].class)[0].id();
        List<Order> saved = new ArrayList<>();
        for (long id = 1; id <= lastId; id++) {
            saved.addAll(findProcessed(http, id));
        }
        assertThat(saved.stream()
                        .map(order -> new Order(order.id(), order.customer(), order.skuId(), order.quantity(), PLACED)))
                .as("saved orders, seed %d", SEED)
                .containsAll(accepted);

        Map<Long, Integer> sold = saved.stream()
                .collect(groupingBy(
                        Order::skuId, summingInt(order -> order.status() == CONFIRMED ? order.quantity() : 0)));
        for (long skuId : SKUS) {
            JsonNode product = http.get().uri("/products/" + skuId).retrieve().body(JsonNode.class);
            assertThat(product.at("/sku/stock").asInt())
                    .as("stock of SKU %d, seed %d", skuId, SEED)
                    .isEqualTo(100 - sold.getOrDefault(skuId, 0));
        }
    }

    private static List<Order> findProcessed(RestClient http, long id) {
        return await("order " + id + " is processed")
                .atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .pollInSameThread()
                .until(() -> find(http, id), found -> found.stream().noneMatch(order -> order.status() == PLACED));
    }

    /** Empty for an id that a crash skipped. */
    private static List<Order> find(RestClient http, long id) {
        return http.get()
                .uri("/orders/" + id)
                .exchange((request, answer) -> answer.getStatusCode() == HttpStatus.NOT_FOUND
                        ? List.of()
                        : List.of(answer.bodyTo(Order.class)));
    }

    private static RestClient.ResponseSpec post(RestClient http, String path, Map<String, Object> body) {
        return http.post()
                .uri(path)
                .contentType(MediaType.APPLICATION_JSON)
                .body(body)
                .retrieve();
    }
}
