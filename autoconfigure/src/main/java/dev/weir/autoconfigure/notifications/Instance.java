package dev.weir.autoconfigure.notifications;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetAddress;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;

/** Who is sending: the application's name, this copy's host and port, and its dashboard if that is configured. */
record Instance(
        String application, String address, @Nullable URI dashboard) {

    /** A quarter of the shortest message that a service takes. */
    static final int MAX_LINK_LENGTH = 500;

    /** May wait for the name service. The port is known only once the web server has started. */
    static Instance of(Environment environment, @Nullable URI dashboard) {
        String port = environment.getProperty("local.server.port");
        return new Instance(
                environment.getProperty("spring.application.name", "application"),
                host(environment) + (port == null ? "" : ":" + port),
                dashboard);
    }

    /** The pool's page, or the list of pools if that address would be too long. It is all ASCII. */
    Optional<String> linkTo(String pool) {
        return Optional.ofNullable(dashboard).map(URI::toASCIIString).map(list -> {
            String page = list + "#" + URLEncoder.encode(pool, UTF_8).replace("+", "%20");
            return page.length() <= MAX_LINK_LENGTH ? page : list;
        });
    }

    private static String host(Environment environment) {
        String host = environment.getProperty("HOSTNAME");
        try {
            return host != null ? host : InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "an unknown host";
        }
    }
}
