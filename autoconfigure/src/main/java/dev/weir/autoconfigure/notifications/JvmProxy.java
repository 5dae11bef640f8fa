package dev.weir.autoconfigure.notifications;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.Authenticator;
import java.net.InetSocketAddress;
import java.net.MalformedURLException;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.net.URL;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The proxy that the JVM's settings give for one URL.
 *
 * <p>The client is not given the JVM's {@link Authenticator}. With one, it would answer the receiver's own challenges
 * too, and older JDKs would drop a webhook's {@code Authorization} header.
 */
record JvmProxy(Proxy proxy) {

    static final Result IS_SOCKS = Result.refused(
            "the JVM's proxy for this url is SOCKS, which the JDK's HTTP client cannot use; "
                    + "set an HTTP proxy with https.proxyHost, or exempt the host with http.nonProxyHosts and socksNonProxyHosts");

    static final Result NEEDS_LOGIN = Result.refused(
            "HTTP 407: the proxy needs a login; Weir can give it a Basic one from the JVM's "
                    + "Authenticator. For https, start the JVM with -Djdk.http.auth.tunneling.disabledSchemes= to allow that");

    private static final Pattern BASIC = Pattern.compile("(?i)(?:^|,)\\s*basic\\b(?:\\s+realm=\"([^\"]*))?");

    static JvmProxy of(URI url) {
        ProxySelector selector = ProxySelector.getDefault();
        return new JvmProxy(
                selector == null
                        ? Proxy.NO_PROXY
                        : selector.select(url).stream().findFirst().orElse(Proxy.NO_PROXY));
    }

    /** The JDK's client would ignore such a proxy, and connect directly. */
    boolean isSocks() {
        return proxy.type() == Proxy.Type.SOCKS;
    }

    /** The request again with a login, if the proxy's challenge is for a Basic one and the JVM has it. */
    Optional<HttpRequest> logIn(HttpRequest request, HttpHeaders challenge) {
        var basic = BASIC.matcher(String.join(",", challenge.allValues("Proxy-Authenticate")));
        if (!(proxy.address() instanceof InetSocketAddress address) || !basic.find()) {
            return Optional.empty();
        }
        PasswordAuthentication login = Authenticator.requestPasswordAuthentication(
                address.getHostString(),
                null,
                address.getPort(),
                "http",
                basic.group(1),
                "basic",
                origin(request.uri()),
                Authenticator.RequestorType.PROXY);
        return Optional.ofNullable(login)
                .map(given -> (given.getUserName() + ":" + new String(given.getPassword())).getBytes(UTF_8))
                .map(pair -> HttpRequest.newBuilder(request, (name, value) -> true)
                        .setHeader(
                                "Proxy-Authorization",
                                "Basic " + Base64.getEncoder().encodeToString(pair))
                        .build());
    }

    /** Without the path and the query, which hold the token. */
    private static URL origin(URI url) {
        try {
            return url.resolve("/").toURL();
        } catch (MalformedURLException e) {
            throw new IllegalStateException("Every JVM knows http and https", e);
        }
    }
}
