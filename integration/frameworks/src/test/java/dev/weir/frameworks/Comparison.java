package dev.weir.frameworks;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** Runs one application twice: with executor beans and no Weir, and with pools of the same names and sizes. */
public final class Comparison {

    /** Wide enough for a busy machine, and far below the shutdown timeout of 20 s that a stuck pool would use up. */
    private static final Duration CLOSE_MARGIN = Duration.ofSeconds(5);

    static {
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
    }

    /** What is done with the running application. */
    public interface Scenario {
        void run(ConfigurableApplicationContext context, Probe probe) throws Exception;
    }

    @EnableAutoConfiguration
    static class AutoConfigured {}

    private final List<Class<?>> sources;
    private final List<String> properties =
            new ArrayList<>(List.of("spring.main.web-application-type=none", "spring.main.banner-mode=off"));
    private final Map<String, Supplier<RootBeanDefinition>> executors = new HashMap<>();
    private String autoConfigurations = "weir|TaskExecution|TaskScheduling|PropertyPlaceholder";

    public Comparison(Class<?>... beans) {
        this.sources = List.of(beans);
    }

    /** All the frameworks share one class path, so each names its auto-configurations. Their packages differ by version. */
    public Comparison autoConfigure(String regex) {
        autoConfigurations += "|" + regex;
        return this;
    }

    public Comparison properties(String... more) {
        properties.addAll(List.of(more));
        return this;
    }

    public Comparison move(String name, Replaced executor, int threads) {
        executors.put(name, () -> executor.define(name, threads));
        return properties(
                "weir.pools." + name + ".type=" + executor.poolType, "weir.pools." + name + ".max-size=" + threads);
    }

    /** Fails if the two runs differ or a pool raises a finding, and returns that on Weir. */
    public Observed assertSame(Scenario scenario) throws Exception {
        Observed before = run(false, scenario);
        Observed after = onWeir(scenario);
        assertThat(after.results()).as("results").isNotEmpty().isEqualTo(before.results());
        assertThat(after.threads()).as("threads").isEqualTo(before.threads());
        assertThat(after.warnings()).as("warnings").isEqualTo(before.warnings());
        assertThat(after.findings()).as("findings").isEmpty();
        assertThat(after.timeToClose())
                .as("time to close")
                .isLessThan(before.timeToClose().plus(CLOSE_MARGIN));
        return after;
    }

    /** For a difference that is intended. */
    public Observed onWeir(Scenario scenario) throws Exception {
        return run(true, scenario);
    }

    private Observed run(boolean weir, Scenario scenario) throws Exception {
        var probe = new Probe();
        var log = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        probe.start();
        log.addAppender(probe);
        try (ConfigurableApplicationContext context = start(weir, probe)) {
            context.getBeanProvider(ExecutorRegistry.class)
                    .ifAvailable(pools -> pools.onPool(pool -> pool.addFindingListener(probe::noteFinding)));
            scenario.run(context, probe);
            long closing = System.nanoTime();
            context.close();
            Duration timeToClose = Duration.ofNanos(System.nanoTime() - closing);
            System.out.printf(
                    "%s closed in %d ms %s Weir%n",
                    sources.get(0).getName(), timeToClose.toMillis(), weir ? "with" : "without");
            return probe.observed(timeToClose);
        } finally {
            log.detachAppender(probe);
        }
    }

    private ConfigurableApplicationContext start(boolean weir, Probe probe) {
        String excluded = ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(Pattern.compile(autoConfigurations).asPredicate().negate())
                .collect(joining(","));
        return new SpringApplicationBuilder(sources.toArray(Class<?>[]::new))
                .sources(AutoConfigured.class)
                .properties(properties.toArray(String[]::new))
                .properties("weir.enabled=" + weir, "spring.autoconfigure.exclude=" + excluded)
                .initializers((GenericApplicationContext context) -> {
                    context.getBeanFactory().registerSingleton("probe", probe);
                    if (!weir) {
                        executors.forEach((name, bean) -> context.registerBeanDefinition(name, bean.get()));
                    }
                })
                .run();
    }
}
