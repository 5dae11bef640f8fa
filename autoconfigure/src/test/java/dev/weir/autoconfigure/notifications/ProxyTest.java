package dev.weir.autoconfigure.notifications;

import static dev.weir.autoconfigure.notifications.Samples.SHOP;
import static dev.weir.autoconfigure.notifications.Samples.message;
import static dev.weir.autoconfigure.notifications.Samples.raised;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.net.Authenticator;
import java.net.InetAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** The JVM's proxy is a mock on loopback, which answers in the receiver's place and forwards nothing. */
@Isolated
class ProxyTest {

    /** Ann, with the password "pass". */
    private static final String LOGIN = "Proxy-Authorization: Basic YW5uOnBhc3M=";

    private final ProxySelector selector = ProxySelector.getDefault();
    private final Authenticator authenticator = Authenticator.getDefault();
    private final List<List<String>> heads = new CopyOnWriteArrayList<>();

    @AutoClose
    private final ServerSocket proxy = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());

    @AutoClose
    private final MockService receiver = new MockService(ChannelType.WEBHOOK);

    ProxyTest() throws IOException {
        new Thread(this::serve).start();
    }

    @AfterEach
    void restoreTheJvmsSettings() {
        ProxySelector.setDefault(selector);
        Authenticator.setDefault(authenticator);
    }

    @Test
    void theProxyGetsTheJvmsLoginAndTheWebhookKeepsItsOwn() throws InterruptedException {
        use(Proxy.Type.HTTP, "pass");

        assertThat(send(receiver.url())).isEqualTo(Result.DELIVERED);
        assertThat(heads)
                .hasSize(2)
                .last()
                .satisfies(head -> assertThat(head).contains(LOGIN, "Authorization: Bearer k"));
        assertThat(receiver.requests()).isEmpty();
    }

    @Test
    void aWrongOrMissingLoginIsNamedAsTheCause() throws InterruptedException {
        use(Proxy.Type.HTTP, "wrong");
        assertThat(send(receiver.url())).isEqualTo(JvmProxy.NEEDS_LOGIN);

        Authenticator.setDefault(null);
        assertThat(send(receiver.url())).isEqualTo(JvmProxy.NEEDS_LOGIN);
        assertThat(heads).hasSize(3);
    }

    @Test
    void aTunnelThatTheJvmGivesNoLoginNamesTheSettingAndSeesNoHeaderOfTheWebhooks() throws InterruptedException {
        use(Proxy.Type.HTTP, "pass");

        assertThat(send(receiver.url().replace("http:", "https:")).problem())
                .contains("jdk.http.auth.tunneling.disabledSchemes");
        assertThat(heads.toString()).contains("CONNECT").doesNotContain("Bearer", MockService.TOKEN);
    }

    @Test
    void aSocksProxyIsNotBypassed() throws InterruptedException {
        use(Proxy.Type.SOCKS, "pass");

        assertThat(send(receiver.url()).problem()).contains("SOCKS");
        assertThat(receiver.requests()).isEmpty();
    }

    @Test
    void aReceiverThatPosesAsAProxyGetsNoLogin() throws InterruptedException {
        use(Proxy.Type.HTTP, "pass");
        ProxySelector.setDefault(ProxySelector.of(null));
        receiver.next(MockService.answer(407, "", "Proxy-Authenticate", "Basic realm=\"office\""));

        assertThat(send(receiver.url()).status()).isNotEqualTo(Result.Status.DELIVERED);
        assertThat(receiver.requests()).hasSize(1);
    }

    private void use(Proxy.Type type, String password) {
        ProxySelector.setDefault(new ProxySelector() {
            @Override
            public List<Proxy> select(URI url) {
                return List.of(
                        url.getScheme().startsWith("http")
                                ? new Proxy(type, proxy.getLocalSocketAddress())
                                : Proxy.NO_PROXY);
            }

            @Override
            public void connectFailed(URI url, SocketAddress address, IOException failure) {}
        });
        Authenticator.setDefault(new Authenticator() {
            @Override
            protected PasswordAuthentication getPasswordAuthentication() {
                return getRequestorType() == RequestorType.PROXY
                        ? new PasswordAuthentication("ann", password.toCharArray())
                        : null;
            }
        });
    }

    private static Result send(String url) throws InterruptedException {
        var channel = new ChannelProperties(
                ChannelType.WEBHOOK,
                URI.create(url),
                null,
                Map.of("Authorization", "Bearer k"),
                List.of(),
                List.of(),
                null,
                true);
        return new Sender(Service.of(channel), () -> SHOP, ofSeconds(20)).send(message(raised("orders")));
    }

    private void serve() {
        while (!proxy.isClosed()) {
            try (Socket client = proxy.accept()) {
                var request = new BufferedReader(new InputStreamReader(client.getInputStream(), ISO_8859_1));
                List<String> head =
                        request.lines().takeWhile(line -> !line.isEmpty()).toList();
                heads.add(head);
                String status =
                        head.contains(LOGIN) ? "200 OK" : "407 Login\r\nProxy-Authenticate: Basic realm=\"office\"";
                client.getOutputStream()
                        .write(("HTTP/1.1 " + status + "\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
                                .getBytes(ISO_8859_1));
                request.transferTo(Writer.nullWriter()); // Closing with the body unread would reset the connection.
            } catch (IOException e) {
                // The client has gone, or the test is over.
            }
        }
    }
}
