package dev.weir.autoconfigure.notifications;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A loopback server that checks requests and answers them as the service's documentation describes. */
final class MockService implements AutoCloseable {

    static final String TOKEN = "T0KEN-4f9c2e71";
    static final String SECRET = "SEC-密钥-83bd07aa";

    private static final Pattern SLACK_MARKUP = Pattern.compile("[<>]|&(?!amp;|lt;|gt;)");

    private final ChannelType type;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Queue<Fault> faults = new ConcurrentLinkedQueue<>();
    private final List<JsonNode> requests = new CopyOnWriteArrayList<>();
    private final List<Headers> headers = new CopyOnWriteArrayList<>();
    private final BlockingQueue<String> shown = new LinkedBlockingQueue<>();

    /** What the server does with one request in place of its usual answer. */
    interface Fault {
        void apply(HttpExchange exchange) throws IOException, InterruptedException;
    }

    private record Request(URI url, Headers headers, String body, JsonNode json) {

        String parameter(String name) {
            return Stream.of(url.getRawQuery().split("&"))
                    .filter(pair -> pair.startsWith(name + "="))
                    .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
                    .findFirst()
                    .orElse("0");
        }

        String at(String pointer) {
            return json.at(pointer).asString("");
        }
    }

    MockService(ChannelType type) throws IOException {
        this.type = type;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", this::handle);
        server.start();
    }

    static Fault answer(int status, String body, String... header) {
        return exchange -> {
            if (header.length > 0) {
                exchange.getResponseHeaders().add(header[0], header[1]);
            }
            byte[] bytes = body.getBytes(UTF_8);
            exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
            exchange.getResponseBody().write(bytes);
        };
    }

    /** Until the server closes. */
    static Fault silence() {
        return exchange -> new CountDownLatch(1).await();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort()
                + switch (type) {
                    case SLACK -> "/services/T000/B000/";
                    case DINGTALK -> "/robot/send?access_token=";
                    case WECOM -> "/cgi-bin/webhook/send?key=";
                    case FEISHU -> "/open-apis/bot/v2/hook/";
                    case WEBHOOK -> "/hooks/";
                }
                + TOKEN;
    }

    String[] properties(String channel) {
        String heading = "weir.notifications." + channel;
        return new String[] {
            heading + ".type=" + type, heading + ".url=" + url(), heading + ".secret=" + (type.signs() ? SECRET : "")
        };
    }

    void next(Fault... inTurn) {
        faults.addAll(List.of(inTurn));
    }

    /** Every request so far, accepted or not. */
    List<JsonNode> requests() {
        return requests;
    }

    List<Headers> headers() {
        return headers;
    }

    /** The next text that the service accepts, as people would read it. */
    String awaitText() throws InterruptedException {
        String text = shown.poll(20, SECONDS);
        assertThat(text).as("a message at %s", type).isNotNull();
        return text;
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            var request = new Request(
                    exchange.getRequestURI(),
                    exchange.getRequestHeaders(),
                    body,
                    JsonMapper.shared().readTree(body));
            Fault fault = faults.poll();
            headers.add(request.headers());
            requests.add(request.json());
            boolean wellFormed = exchange.getRequestMethod().equals("POST")
                    && request.headers().getFirst("Content-Type").startsWith("application/json")
                    && url().equals("http://" + request.headers().getFirst("Host")
                            + request.url().toString().split("&", -1)[0]);
            (fault != null ? fault : wellFormed ? serve(request) : answer(404, "")).apply(exchange);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Fault serve(Request request) {
        return switch (type) {
            case SLACK -> slack(request);
            case DINGTALK -> dingTalk(request);
            case WECOM -> weCom(request);
            case FEISHU -> feishu(request);
            case WEBHOOK -> webhook(request);
        };
    }

    /** The real service would render markup and cut long text. This one refuses both, so that a test notices. */
    private Fault slack(Request request) {
        String text = request.at("/text");
        if (text.isEmpty()
                || text.length() > 4000
                || request.json().path("mrkdwn").asBoolean(true)
                || SLACK_MARKUP.matcher(text).find()) {
            return answer(400, "invalid_payload");
        }
        return show(text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"), "ok");
    }

    private Fault dingTalk(Request request) {
        String timestamp = request.parameter("timestamp");
        if (!isRecent(Instant.ofEpochMilli(Long.parseLong(timestamp)))
                || !request.parameter("sign").equals(base64(hmac(SECRET, timestamp + "\n" + SECRET)))) {
            return answer(200, "{\"errcode\":310000,\"errmsg\":\"sign not match\"}");
        }
        if (!request.at("/msgtype").equals("text") || bytes(request.body()) > 20_000) {
            return answer(200, "{\"errcode\":400105,\"errmsg\":\"not supported\"}");
        }
        return show(request.at("/text/content"), "{\"errcode\":0,\"errmsg\":\"ok\"}");
    }

    private Fault weCom(Request request) {
        String text = request.at("/text/content");
        if (!request.at("/msgtype").equals("text") || text.isEmpty() || bytes(text) > 2048) {
            return answer(200, "{\"errcode\":40058,\"errmsg\":\"invalid parameter\"}");
        }
        return show(text, "{\"errcode\":0,\"errmsg\":\"ok\"}");
    }

    private Fault feishu(Request request) {
        JsonNode post = request.json().at("/content/post/en_us");
        if (!request.at("/msg_type").equals("post")
                || bytes(request.body()) > 20_000
                || !Set.of("text", "a").containsAll(post.findValuesAsString("tag"))) {
            return answer(400, "{\"code\":9499,\"msg\":\"Bad Request\",\"data\":{}}");
        }
        if (!isRecent(Instant.ofEpochSecond(request.json().path("timestamp").asLong(0)))
                || !request.at("/sign").equals(base64(hmac(request.at("/timestamp") + "\n" + SECRET, "")))) {
            return answer(200, "{\"code\":19021,\"msg\":\"sign match fail\"}");
        }
        return show(
                post.get("title").asString() + "\n" + String.join("\n", post.findValuesAsString("text")),
                "{\"StatusCode\":0,\"StatusMessage\":\"success\",\"code\":0,\"data\":{},\"msg\":\"success\"}");
    }

    private Fault webhook(Request request) {
        String signed = request.headers().getFirst("Weir-Timestamp") + "." + request.body();
        return HexFormat.of()
                        .formatHex(hmac(SECRET, signed))
                        .equals(request.headers().getFirst("Weir-Signature"))
                ? show(request.at("/text"), "")
                : answer(401, "");
    }

    private Fault show(String text, String answer) {
        shown.add(text);
        return answer(200, answer);
    }

    private static boolean isRecent(Instant time) {
        return Duration.between(time, Instant.now()).abs().toHours() == 0;
    }

    private static int bytes(String text) {
        return text.getBytes(UTF_8).length;
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    /** {@link ServicesTest} checks this function against values that were computed elsewhere. */
    private static byte[] hmac(String key, String text) {
        return Requests.hmacSha256(key, text);
    }
}
