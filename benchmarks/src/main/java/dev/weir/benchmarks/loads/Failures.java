package dev.weir.benchmarks.loads;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.PatternLayout;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.openjdk.jmh.annotations.Benchmark;
import org.slf4j.LoggerFactory;

/** Bursts in which every task throws. Weir logs and counts the failures, while a bare pool does neither. */
public class Failures extends Submitter {

    private static final Logger LOG = quietLogger();

    @Benchmark
    public void submit() throws InterruptedException {
        runBurst(task -> executor.submit(() -> failAfter(task)));
    }

    @Benchmark
    public void supplyAsync() throws InterruptedException {
        runBurst(task -> Futures.supply(executor, () -> failAfter(task)));
    }

    @Benchmark
    public void staticSupplyAsync() throws InterruptedException {
        runBurst(task -> CompletableFuture.supplyAsync(() -> failAfter(task), executor));
    }

    /** Does not call {@code get}, whose own exception for each task would cost more than the pool does. */
    private void runBurst(Executor failing) throws InterruptedException {
        burst.executeOn(failing);
        burst.await();
    }

    private Object failAfter(Runnable task) {
        task.run();
        var failure = new IllegalStateException("The dependency is down");
        if (fixture.pool == Pool.JDK_LOGGING) {
            LOG.error("A task failed", failure);
        }
        throw failure;
    }

    /** Formats each entry and writes it nowhere, which favours the peer. */
    private static Logger quietLogger() {
        var logger = (Logger) LoggerFactory.getLogger(Failures.class);
        var layout = new PatternLayout();
        layout.setContext(logger.getLoggerContext());
        layout.setPattern("%level %message%n");
        layout.start();
        var appender = new UnsynchronizedAppenderBase<ILoggingEvent>() {
            @Override
            protected void append(ILoggingEvent event) {
                layout.doLayout(event);
            }
        };
        appender.start();
        logger.addAppender(appender);
        logger.setAdditive(false);
        return logger;
    }
}
