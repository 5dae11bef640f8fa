package dev.weir.autoconfigure.lifecycle;

import dev.weir.autoconfigure.registry.ExecutorRegistry;
import java.time.Duration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.concurrent.ExecutorConfigurationSupport;

/**
 * Begins the drain when the context closes. A context that is only stopped or paused may start again, and a pool cannot,
 * so that leaves them running.
 */
final class PoolLifecycle implements SmartLifecycle {

    /**
     * After all that submits tasks: the web server, message listeners and Spring's own executors. Before what tasks
     * use: connection factories stop at phase 0, and beans are destroyed after every phase.
     */
    private static final int PHASE = ExecutorConfigurationSupport.DEFAULT_PHASE - 1024;

    private final PoolShutdown shutdown;
    private final ExecutorRegistry registry;
    private final Duration timeout;
    private final ConfigurableApplicationContext context;
    private volatile boolean drained;

    PoolLifecycle(
            PoolShutdown shutdown,
            ExecutorRegistry registry,
            Duration timeout,
            ConfigurableApplicationContext context) {
        this.shutdown = shutdown;
        this.registry = registry;
        this.timeout = timeout;
        this.context = context;
    }

    @Override
    public void start() {}

    /** Blocks, so that Spring's timeout for a phase cannot cut the drain short. */
    @Override
    public void stop() {
        if (context.isClosed()) {
            drained = true;
            shutdown.begin(new Drain(registry, timeout));
        }
    }

    @Override
    public boolean isRunning() {
        return !drained;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }
}
