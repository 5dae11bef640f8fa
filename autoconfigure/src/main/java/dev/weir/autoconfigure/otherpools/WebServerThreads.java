package dev.weir.autoconfigure.otherpools;

import java.util.Optional;
import java.util.function.IntSupplier;
import org.springframework.context.ConfigurableApplicationContext;

/** How many requests the embedded web server can run at once. */
public final class WebServerThreads {

    private WebServerThreads() {}

    /** Reads the number anew each time. It is empty if the server has no such limit, or is not a running Tomcat or Jetty. */
    public static Optional<IntSupplier> limit(ConfigurableApplicationContext context) {
        return PoolFinder.tomcat(context)
                .flatMap(TomcatPool::requestThreads)
                .or(() -> PoolFinder.jetty(context).flatMap(JettyPool::requestThreads));
    }
}
