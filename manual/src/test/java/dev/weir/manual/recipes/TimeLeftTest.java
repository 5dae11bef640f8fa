package dev.weir.manual.recipes;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.Deadline;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.springframework.beans.BeanUtils;

/** The recipe's HTTP call, against a service on loopback. {@link TimeLeftOnPostgres} has its query. */
class TimeLeftTest {

    private static final String HEADERS = "HTTP/1.1 200 OK\r\nContent-Length: 4\r\nConnection: close\r\n\r\n";

    private final Object rates = BeanUtils.instantiateClass(new Recipe("time-left.md").type("Rates"));

    @Test
    void aCallReturnsItsBodyAndOneThatStallsIsClosedAtTheDeadline() throws IOException {
        try (var service = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            URI address = URI.create("http://127.0.0.1:" + service.getLocalPort());
            var whole = answer(service, HEADERS + "1.08");
            assertThat(Recipe.call(rates, "fetch", address)).isEqualTo("1.08");
            whole.join();

            var half = answer(service, HEADERS + "1.");
            assertThatThrownBy(
                            () -> Deadline.within(Duration.ofMillis(500), () -> Recipe.call(rates, "fetch", address)))
                    .hasRootCauseInstanceOf(TimeoutException.class);

            assertThat(half).succeedsWithin(Duration.ofSeconds(20));
        }
    }

    /** Sends the text to one client, and completes when that has closed the connection. */
    private static CompletableFuture<Void> answer(ServerSocket service, String text) {
        return CompletableFuture.runAsync(
                () -> {
                    try (Socket client = service.accept()) {
                        client.getInputStream().read();
                        client.getOutputStream().write(text.getBytes(US_ASCII));
                        client.getInputStream().readAllBytes();
                    } catch (IOException reset) {
                        // The client has closed it abruptly.
                    }
                },
                task -> new Thread(task).start());
    }
}
