package dev.weir.demo.web;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.ApplicationContext;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Where this shop listens. It is printed as the last line of start-up. */
@Component
public class Address {

    private static final Logger log = LoggerFactory.getLogger(Address.class);

    private final ApplicationContext context;

    Address(ApplicationContext context) {
        this.context = context;
    }

    /** Known once the server has started. */
    public URI uri() {
        String host = host(context.getBean(ServerProperties.class).getAddress());
        return URI.create(
                "http://" + host + ":" + context.getEnvironment().getRequiredProperty("local.server.port") + "/");
    }

    @EventListener(ApplicationStartedEvent.class)
    void print() {
        if (context instanceof WebServerApplicationContext web && web.getWebServer() != null) {
            log.info("\n\n    The shop is open at {}\n", uri());
        }
    }

    private static String host(@Nullable InetAddress address) {
        if (address == null || address.isAnyLocalAddress()) {
            return "127.0.0.1";
        }
        return address instanceof Inet6Address ? "[" + address.getHostAddress() + "]" : address.getHostAddress();
    }
}
