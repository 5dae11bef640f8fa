package dev.weir.testing;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.weir.ManagedExecutor;
import dev.weir.ManagedScheduledExecutor;
import dev.weir.PoolBuilder;
import dev.weir.PoolSnapshot;
import dev.weir.PoolType;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** Builds a test's pools and collects their log. Afterwards it checks that each terminates with its counts adding up. */
public final class Pools implements BeforeEachCallback, AfterEachCallback {

    private final List<ManagedExecutor> built = new CopyOnWriteArrayList<>();
    private final List<Gate> gates = new CopyOnWriteArrayList<>();
    private final List<ILoggingEvent> events = new CopyOnWriteArrayList<>();
    private final Logger logger = (Logger) LoggerFactory.getLogger("dev.weir");
    private final AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
            event.prepareForDeferredProcessing();
            events.add(event);
        }
    };

    /** Waits for something that no latch can tell, such as a thread's end. */
    public static void eventually(Callable<Boolean> condition) {
        Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .atMost(Duration.ofSeconds(20))
                .until(condition);
    }

    /** The counts, once the pool has nothing left to do. */
    public static PoolSnapshot.Tasks atRest(ManagedExecutor pool) {
        eventually(pool::isQuiet);
        return pool.snapshot().tasks();
    }

    public ManagedExecutor pool(Consumer<PoolBuilder> settings) {
        return pool("orders", settings);
    }

    public ManagedExecutor pool(String name, Consumer<PoolBuilder> settings) {
        PoolBuilder builder = ManagedExecutor.builder(name);
        settings.accept(builder);
        ManagedExecutor pool = builder.build();
        built.add(pool);
        return pool;
    }

    public ManagedScheduledExecutor scheduled(Consumer<PoolBuilder> settings) {
        return (ManagedScheduledExecutor) pool(settings.andThen(builder -> builder.type(PoolType.SCHEDULED)));
    }

    public Gate gate() {
        var gate = new Gate();
        gates.add(gate);
        return gate;
    }

    /** Holds this many of the pool's workers at a gate. */
    public Gate occupy(ManagedExecutor pool, int workers) {
        Gate gate = gate();
        for (int i = 0; i < workers; i++) {
            pool.execute(gate);
        }
        gate.awaitArrivals(workers);
        return gate;
    }

    public List<ILoggingEvent> errors() {
        return logged(Level.ERROR);
    }

    public List<String> warnings() {
        return logged(Level.WARN).stream()
                .map(ILoggingEvent::getFormattedMessage)
                .toList();
    }

    private List<ILoggingEvent> logged(Level level) {
        return events.stream().filter(event -> event.getLevel().equals(level)).toList();
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        appender.start();
        logger.addAppender(appender);
        logger.setAdditive(false);
    }

    @Override
    public void afterEach(ExtensionContext context) throws InterruptedException {
        try {
            MDC.clear();
            gates.forEach(Gate::open);
            built.forEach(ManagedExecutor::shutdownNow);
            for (ManagedExecutor pool : built) {
                assertThat(pool.awaitTermination(20, TimeUnit.SECONDS))
                        .as("%s terminates", pool)
                        .isTrue();
                PoolSnapshot.Tasks tasks = pool.snapshot().tasks();
                assertThat(tasks.ended()).as("the outcomes of %s", tasks).isEqualTo(tasks.submitted());
            }
        } finally {
            logger.detachAppender(appender);
            logger.setAdditive(true);
        }
    }
}
