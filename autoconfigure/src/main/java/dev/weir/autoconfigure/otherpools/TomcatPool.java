package dev.weir.autoconfigure.otherpools;

import static dev.weir.PoolSetting.CORE_SIZE;
import static dev.weir.PoolSetting.MAX_SIZE;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.IntSupplier;
import org.apache.catalina.startup.Tomcat;
import org.apache.coyote.AbstractProtocol;
import org.apache.tomcat.util.threads.ResizableExecutor;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;

/** The pool of Tomcat's main connector. On virtual threads there is none. */
final class TomcatPool {

    private TomcatPool() {}

    static Optional<OtherPool> of(Object server) {
        // Not getConnector(), which adds a connector to a server that has none yet.
        var connectors = ((Tomcat) server).getService().findConnectors();
        if (connectors.length == 0
                || !(connectors[0].getProtocolHandler() instanceof AbstractProtocol<?> protocol)
                || !(protocol.getExecutor() instanceof ThreadPoolExecutor pool)) {
            return Optional.empty();
        }
        // The connector reports its own copy of the sizes to Boot's metrics, and passes them on only to a pool it made.
        return Optional.of(new OtherPool("tomcat", "tomcat", () -> read(pool))
                .property(CORE_SIZE, "server.tomcat.threads.min-spare")
                .property(MAX_SIZE, "server.tomcat.threads.max")
                .size(CORE_SIZE, pool::getCorePoolSize, size -> {
                    pool.setCorePoolSize(size);
                    protocol.setMinSpareThreads(size);
                })
                .size(MAX_SIZE, pool::getMaximumPoolSize, size -> {
                    pool.setMaximumPoolSize(size);
                    protocol.setMaxThreads(size);
                })
                .keepAlive(
                        () -> Duration.ofNanos(pool.getKeepAliveTime(NANOSECONDS)),
                        time -> pool.setKeepAliveTime(time.toNanos(), NANOSECONDS)));
    }

    static Optional<IntSupplier> requestThreads(Object server) {
        var connectors = ((Tomcat) server).getService().findConnectors();
        Executor executor = connectors.length == 0
                ? null
                : connectors[0].getProtocolHandler().getExecutor();
        if (executor instanceof ThreadPoolExecutor pool) {
            return Optional.of(pool::getMaximumPoolSize);
        }
        return executor instanceof ResizableExecutor shared ? Optional.of(shared::getMaxThreads) : Optional.empty();
    }

    private static OtherPool.Reading read(ThreadPoolExecutor pool) {
        return new OtherPool.Reading(
                OtherPool.state(pool.isShutdown(), pool.isTerminated()),
                pool.getPoolSize(),
                pool.getActiveCount(),
                pool.getLargestPoolSize(),
                pool.getQueue().size(),
                OtherPool.bounded(pool.getQueue().remainingCapacity()),
                pool.getCompletedTaskCount());
    }
}
