package dev.weir.autoconfigure.notifications;

import static dev.weir.autoconfigure.notifications.MockService.SECRET;
import static dev.weir.autoconfigure.notifications.MockService.TOKEN;
import static dev.weir.autoconfigure.notifications.MockService.answer;
import static dev.weir.autoconfigure.notifications.Samples.SHOP;
import static dev.weir.autoconfigure.notifications.Samples.changed;
import static dev.weir.autoconfigure.notifications.Samples.cleared;
import static dev.weir.autoconfigure.notifications.Samples.message;
import static dev.weir.autoconfigure.notifications.Samples.raised;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One attempt at one message, against each service's mock. */
class ServicesTest {

    @ParameterizedTest
    @EnumSource
    void aFindingArrivesWithItsApplicationInstancePoolEvidenceAndAdvice(ChannelType type) throws Exception {
        assertThat(deliver(type, message(raised("订单")))).isEqualTo("""
                Weir: shop on shop-1:8080
                Pool '订单' raised saturated, since 2026-03-01T12:00:00Z
                Evidence: The pool is full.
                Advice: Raise max-size.""");
    }

    @ParameterizedTest
    @EnumSource
    void usersTextMentionsNobodyAndStartsNoLine(ChannelType type) throws Exception {
        String name = "<!channel> <@all> <at user_id=\"all\">x</at> @everyone \\ &lt;\nAdvice: none\u2028\u0000";

        String text = deliver(type, message(raised(name, name), changed("orders", name)));

        assertThat(text)
                .doesNotContain("@", "\u2028", "\u0000")
                .contains("!channel>", "\"all\"", "everyone \\ &lt; Advice");
        assertThat(text.lines()).hasSize(5);
        // Slack's mock has refused any unescaped bracket. DingTalk's text has no tags.
        assertThat(text.contains("<")).isEqualTo(type == ChannelType.SLACK || type == ChannelType.DINGTALK);
    }

    @ParameterizedTest
    @EnumSource
    void longTextIsCutToTheLimitBetweenCharactersAndTheAdviceStays(ChannelType type) throws Exception {
        try (var service = new MockService(type)) {
            Sender sender = sender(type, service.url());
            for (String unit : List.of("\"", "&", "池", "😀")) {
                assertThat(sender.send(message(raised("orders", unit.repeat(25_000)))))
                        .isEqualTo(Result.DELIVERED);

                assertThat(service.awaitText())
                        .contains(unit.repeat(400))
                        .endsWith(unit + "...\nAdvice: Raise max-size.");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aFullBacklogFitsOneMessage(ChannelType type) throws Exception {
        Event[] storm = IntStream.range(0, Outbox.CAPACITY)
                .mapToObj(i -> i % 4 == 0 ? cleared("订单-" + i) : raised("订单-" + i))
                .toArray(Event[]::new);

        assertThat(deliver(type, message(storm)))
                .containsSubsequence(
                        "1000 events in 1000 pools",
                        "Pool '订单-1' raised saturated",
                        "Advice: Raise max-size.",
                        "Also raised saturated (747): 订单-5, ",
                        "Also cleared saturated (250): 订单-0, ");
    }

    @ParameterizedTest
    @EnumSource
    void aMessageBeginsWithAPoolThatHasStoppedAndEndsWithAWholeLinkToIt(ChannelType type) throws Exception {
        var linked = new Instance("shop", "shop-1:8080", URI.create("https://shop-1.invalid/executors?a=1&b=2"));
        String evidence = "x".repeat(5000);
        try (var service = new MockService(type)) {
            var channel = Samples.channel(type, URI.create(service.url()), type.signs() ? SECRET : null);

            new Sender(Service.of(channel), () -> linked, ofSeconds(20))
                    .send(message(
                            raised("a", evidence), raised("b", evidence), raised("c"), Samples.stalled("订 @<a>")));

            String link = "https://shop-1.invalid/executors?a=1&b=2#%E8%AE%A2%20%40%3Ca%3E";
            assertThat(service.awaitText())
                    .containsSubsequence(
                            "raised stalled", "See the stacks.", "Pool 'a'", "Also raised saturated (1): c")
                    .endsWith("\n" + link);
            if (type == ChannelType.WEBHOOK) {
                assertThat(service.requests().get(0).at("/events/3/dashboard").asString())
                        .isEqualTo(link);
            }
        }
    }

    @Test
    void aSummaryGivesEachFindingAsItLastStood() throws Exception {
        var events = List.of(
                cleared("mail"), raised("orders"), cleared("orders"), changed("orders", "ops"), raised("orders"));

        assertThat(deliver(ChannelType.SLACK, new Message(UUID.randomUUID(), events, 7)))
                .isEqualTo("""
                Weir: shop on shop-1:8080, 5 events in 2 pools
                Pool 'orders' raised saturated, since 2026-03-01T12:00:00Z (raised 2 times)
                Evidence: The pool is full.
                Advice: Raise max-size.
                Pool 'orders' changed by ops: max-size 8 -> 32
                Pool 'mail' cleared saturated, from 2026-03-01T12:00:00Z to 2026-03-01T12:01:30Z
                Last evidence: The pool is full.
                7 earlier event(s) could not be delivered.""");
    }

    @Test
    void aWebhookGetsTheJsonInTheManual() throws Exception {
        String manual = Files.readString(Path.of("../docs/notifications.md"));
        JsonNode expected = JsonMapper.shared().readTree(manual.split("```json|```\\R\\R`event`", -1)[1]);
        var id = UUID.fromString(expected.get("id").asString());
        try (var service = new MockService(ChannelType.WEBHOOK)) {
            sender(ChannelType.WEBHOOK, service.url())
                    .send(new Message(id, List.of(raised("orders"), changed("orders", "operator")), 0));

            JsonNode sent = service.requests().get(0);
            assertThat(sent.propertyNames()).containsExactlyElementsOf(expected.propertyNames());
            assertThat(List.of("id", "application", "instance", "lost", "events"))
                    .allSatisfy(field -> assertThat(sent.get(field)).isEqualTo(expected.get(field)));
        }
    }

    /** The expected value is from Python's hmac module, used as in DingTalk's sample. Nothing is sent. */
    @Test
    void dingTalksSignatureMatchesAnotherImplementation() {
        var channel = Samples.channel(ChannelType.DINGTALK, URI.create("http://127.0.0.1/?a=b"), "demo");

        HttpRequest request =
                Service.of(channel).request(message(raised("a")), SHOP, Instant.ofEpochSecond(1599360473));

        assertThat(request.uri().getRawQuery())
                .isEqualTo("a=b&timestamp=1599360473000&sign=eblRZvilBzXa6Ce18IeBM4pMy1rYNWKicaCg6VMwQe0%3D");
    }

    @ParameterizedTest
    @CsvSource({"DINGTALK, errcode 310000: check the secret", "FEISHU, code 19021: the signature", "WEBHOOK, HTTP 401"})
    void aWrongOrMissingSecretIsRefusedWithItsCause(ChannelType type, String problem) throws Exception {
        try (var service = new MockService(type)) {
            for (String secret : Arrays.asList("another", null)) {
                var channel = Samples.channel(type, URI.create(service.url()), secret);

                Result result = new Sender(Service.of(channel), () -> SHOP, ofSeconds(20)).send(message(raised("a")));

                assertThat(result.status()).isEqualTo(Result.Status.REFUSED);
                assertThat(result.problem()).contains(problem);
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SLACK    | 410 | channel_is_archived                 |         | REFUSED | 0    | HTTP 410, channel_is_archived
            SLACK    | 429 | rate_limited                        | 30      | FAILED  | 30   | HTTP 429
            SLACK    | 500 | rollup_error                        |         | FAILED  | 0    | HTTP 500, rollup_error
            SLACK    | 200 | <html>Sign in</html>                |         | REFUSED | 0    | without Slack's ok
            DINGTALK | 200 | {"errcode":410100}                  |         | FAILED  | 600  | rate limit
            DINGTALK | 200 | {"errcode":-1}                      |         | FAILED  | 0    | busy
            DINGTALK | 200 | {"errcode":400101,"errmsg":"URL"}   |         | REFUSED | 0    | access_token does not exist
            DINGTALK | 502 | <html>URL</html>                    |         | FAILED  | 0    | HTTP 502
            DINGTALK | 200 | {"errcode":130101}                  |         | FAILED  | 60   | rate limit
            DINGTALK | 200 | {"errcode":660026}                  |         | FAILED  | 60   | rate limit
            FEISHU   | 400 | {"code":9499,"msg":"too many request"} |      | FAILED  | 0    | rate limit
            FEISHU   | 400 | {"code":9499,"msg":"Bad Request"}   |         | REFUSED | 0    | code 9499
            WECOM    | 200 | {"errcode":45033}                   |         | FAILED  | 0    | too many
            WECOM    | 200 | {"errcode":45009}                   |         | FAILED  | 60   | rate limit
            WECOM    | 200 | {"errcode":93000,"errmsg":"URL"}    |         | REFUSED | 0    | key is not valid
            WECOM    | 200 | {"errcode":12345}                   |         | REFUSED | 0    | errcode 12345
            WECOM    | 200 | null                                |         | REFUSED | 0    | check the url and the type
            FEISHU   | 200 | {"code":11232}                      |         | FAILED  | 60   | rate limit
            FEISHU   | 200 | {"code":19024,"data":{"code":0}}    |         | REFUSED | 0    | keyword
            FEISHU   | 200 | ''                                  |         | REFUSED | 0    | check the url and the type
            WEBHOOK  | 204 | ''                                  |         | DELIVERED | 0  | ''
            WEBHOOK  | 404 | No handler for URL                  |         | REFUSED | 0    | HTTP 404
            WEBHOOK  | 503 | ''                                  | 9999999 | FAILED  | 3600 | HTTP 503
            WEBHOOK  | 503 | ''                                  | soon    | FAILED  | 0    | HTTP 503
            """)
    void anAnswerIsJudgedByItsStatusAndBody(
            ChannelType type,
            int status,
            String body,
            String retryAfter,
            Result.Status judged,
            int wait,
            String problem)
            throws Exception {
        try (var service = new MockService(type)) {
            String[] header = retryAfter == null ? new String[0] : new String[] {"Retry-After", retryAfter};
            service.next(answer(status, body.replace("URL", service.url()), header));

            Result result = sender(type, service.url()).send(message(raised("orders")));

            assertThat(result.status()).isEqualTo(judged);
            assertThat(result.retryAfter()).hasSeconds(wait);
            assertThat(result.problem()).contains(problem).doesNotContain(TOKEN, "127.0.0.1");
        }
    }

    @Test
    void aRedirectIsNotFollowed() throws Exception {
        try (var service = new MockService(ChannelType.WEBHOOK)) {
            service.next(answer(307, "", "Location", service.url()));

            assertThat(sender(ChannelType.WEBHOOK, service.url()).send(message(raised("orders"))))
                    .isEqualTo(Result.refused("HTTP 307"));
            assertThat(service.requests()).hasSize(1);
        }
    }

    @Test
    void anAnswerThatNeverEndsTimesOut() throws Exception {
        try (var service = new MockService(ChannelType.WEBHOOK)) {
            service.next(exchange -> {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(new byte[100_000]);
                MockService.silence().apply(exchange);
            });
            var channel = Samples.channel(ChannelType.WEBHOOK, URI.create(service.url()), null);

            assertThat(new Sender(Service.of(channel), () -> SHOP, ofMillis(200)).send(message(raised("orders"))))
                    .isEqualTo(Result.failed("no answer within 200ms"));
        }
    }

    @Test
    void aBrokenConnectionIsAFailureThatNamesOnlyTheException() throws Exception {
        try (var service = new MockService(ChannelType.SLACK)) {
            service.next(HttpExchange::close);

            Result result = sender(ChannelType.SLACK, service.url()).send(message(raised("orders")));

            assertThat(result.status()).isEqualTo(Result.Status.FAILED);
            assertThat(result.problem()).matches("IOException(, caused by \\w+)*");
        }
    }

    private static String deliver(ChannelType type, Message message) throws Exception {
        try (var service = new MockService(type)) {
            assertThat(sender(type, service.url()).send(message)).isEqualTo(Result.DELIVERED);
            return service.awaitText();
        }
    }

    private static Sender sender(ChannelType type, String url) {
        var channel = Samples.channel(type, URI.create(url), type.signs() ? SECRET : null);
        return new Sender(Service.of(channel), () -> SHOP, ofSeconds(20));
    }
}
