package dev.weir.autoconfigure.notifications;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.joining;

import dev.weir.autoconfigure.properties.SettingText;
import java.io.ByteArrayOutputStream;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/**
 * Makes one attempt at a message. It uses the JDK's client, because the application's own would put the URL into its
 * logs, metrics and traces. Only the channel's thread calls it.
 */
final class Sender {

    private static final int MAX_ANSWER_BYTES = 8192;
    private static final Duration MAX_RETRY_AFTER = Duration.ofHours(1);

    /** Building a client loads the trust store and starts a thread, so it waits for the first message. */
    private final Supplier<HttpClient> client = SingletonSupplier.of(
            () -> HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build());

    private final Service service;
    private final Supplier<Instance> instance;
    private final Duration timeout;

    Sender(Service service, Supplier<Instance> instance, Duration timeout) {
        this.service = service;
        this.instance = instance;
        this.timeout = timeout;
    }

    Result send(Message message) throws InterruptedException {
        try {
            return attempt(service.request(message, instance.get(), Instant.now()));
        } catch (TimeoutException e) {
            return Result.failed("no answer within " + SettingText.format(timeout));
        } catch (ExecutionException e) {
            return Result.failed(classNames(e.getCause()));
        } catch (RuntimeException | OutOfMemoryError e) {
            // A full heap is an incident to report, so the channel must outlive it.
            return Result.failed(classNames(e));
        }
    }

    private record Answer(int status, HttpHeaders headers, String body) {}

    private Result attempt(HttpRequest request) throws InterruptedException, ExecutionException, TimeoutException {
        JvmProxy proxy = JvmProxy.of(request.uri());
        if (proxy.isSocks()) {
            return JvmProxy.IS_SOCKS;
        }
        Answer answer = exchange(request);
        Optional<HttpRequest> withLogin =
                answer.status() == 407 ? proxy.logIn(request, answer.headers()) : Optional.empty();
        return judge(withLogin.isPresent() ? exchange(withLogin.get()) : answer);
    }

    /** A request's own timeout ends when the headers arrive, so it would not stop a body that arrives slowly. */
    private Answer exchange(HttpRequest request) throws InterruptedException, ExecutionException, TimeoutException {
        var body = new ByteArrayOutputStream();
        var exchange = client.get()
                .sendAsync(
                        request, BodyHandlers.ofByteArrayConsumer(part -> part.ifPresent(bytes -> keep(bytes, body))));
        try {
            HttpResponse<?> response = exchange.get(timeout.toNanos(), NANOSECONDS);
            return new Answer(response.statusCode(), response.headers(), body.toString(UTF_8));
        } finally {
            exchange.cancel(true);
        }
    }

    private Result judge(Answer answer) {
        int status = answer.status();
        if (status == 407) {
            return JvmProxy.NEEDS_LOGIN;
        }
        Result result = service.judge(status, answer.body());
        return status == 408 || status == 429 || status >= 500
                ? Result.failed(result.problem(), Collections.max(List.of(result.retryAfter(), retryAfter(answer))))
                : result;
    }

    private static void keep(byte[] bytes, ByteArrayOutputStream answer) {
        answer.write(bytes, 0, Math.min(bytes.length, MAX_ANSWER_BYTES - answer.size()));
    }

    private static Duration retryAfter(Answer answer) {
        return answer.headers()
                .firstValue("Retry-After")
                .filter(seconds -> seconds.matches("\\d{1,18}"))
                .map(seconds -> Duration.ofSeconds(Math.min(Long.parseLong(seconds), MAX_RETRY_AFTER.toSeconds())))
                .orElse(Duration.ZERO);
    }

    /** Without the messages, which may hold the URL. */
    private static String classNames(@Nullable Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(5)
                .map(cause -> cause.getClass().getSimpleName())
                .distinct()
                .collect(joining(", caused by "));
    }
}
