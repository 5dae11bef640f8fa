package dev.weir.autoconfigure.otherpools;

import static dev.weir.PoolSetting.CORE_SIZE;
import static dev.weir.PoolSetting.KEEP_ALIVE;
import static dev.weir.PoolSetting.MAX_SIZE;

import java.time.Duration;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.VirtualThreadPool;

/** The pool of a Jetty server, if it keeps platform threads. Once running, it refuses another idle timeout. */
final class JettyPool {

    private JettyPool() {}

    static Optional<OtherPool> of(Object server) {
        if (!(server instanceof Server jetty && jetty.getThreadPool() instanceof QueuedThreadPool pool)) {
            return Optional.empty();
        }
        return Optional.of(new OtherPool("jetty", "jetty", () -> read(pool))
                .property(CORE_SIZE, "server.jetty.threads.min")
                .property(MAX_SIZE, "server.jetty.threads.max")
                .size(CORE_SIZE, pool::getMinThreads, pool::setMinThreads)
                .size(MAX_SIZE, pool::getMaxThreads, pool::setMaxThreads)
                .fixed(KEEP_ALIVE, Duration.ofMillis(pool.getIdleTimeout())));
    }

    /** Jetty limits its virtual threads too. Its acceptors, selectors and reserved threads count against the limit. */
    @SuppressWarnings({"deprecation", "removal"}) // Jetty 12.0 has no other getter.
    static Optional<IntSupplier> requestThreads(Object server) {
        if (!(server instanceof Server jetty)) {
            return Optional.empty();
        }
        if (jetty.getThreadPool() instanceof QueuedThreadPool pool && pool.getVirtualThreadsExecutor() == null) {
            return Optional.of(() -> pool.getMaxThreads() - pool.getMaxLeasedThreads());
        }
        if (jetty.getThreadPool() instanceof VirtualThreadPool pool && pool.getMaxThreads() > 0) {
            int own = Stream.of(jetty.getConnectors())
                    .mapToInt(JettyPool::threadsOf)
                    .sum();
            return Optional.of(() -> pool.getMaxThreads() - own);
        }
        return Optional.empty();
    }

    private static int threadsOf(Connector connector) {
        return connector instanceof ServerConnector tcp
                ? tcp.getAcceptors() + tcp.getSelectorManager().getSelectorCount()
                : 0;
    }

    private static OtherPool.Reading read(QueuedThreadPool pool) {
        return new OtherPool.Reading(
                OtherPool.state(pool.isStopping(), pool.isStopped()),
                pool.getThreads(),
                pool.getBusyThreads(),
                null,
                pool.getQueueSize(),
                null,
                null);
    }
}
