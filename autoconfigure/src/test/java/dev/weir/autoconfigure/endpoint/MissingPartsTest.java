package dev.weir.autoconfigure.endpoint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import io.micrometer.core.instrument.MeterRegistry;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.util.ClassUtils;

/** An application starts with whichever parts it has. */
class MissingPartsTest {

    private static final String EXPOSED = "management.endpoints.web.exposure.include=*";

    @EnableAutoConfiguration
    static class Application {}

    /** A runner reads no configuration file, and these registries would publish to their default addresses. */
    private static final String[] NO_EXPORT = {
        "management.otlp.metrics.export.enabled=false", "management.statsd.metrics.export.enabled=false"
    };

    private final WebApplicationContextRunner web = new WebApplicationContextRunner()
            .withUserConfiguration(Application.class)
            .withPropertyValues(NO_EXPORT);

    @Test
    void withNoWebServerThereAreMetricsAndHealthAndNoEndpoint() {
        new ApplicationContextRunner()
                .withUserConfiguration(Application.class)
                .withPropertyValues(NO_EXPORT)
                .withPropertyValues(EXPOSED)
                .withBean(
                        ManagedExecutor.class,
                        () -> ManagedExecutor.builder("orders").maxSize(3).build())
                .run(context -> {
                    assertThat(context).doesNotHaveBean(ExecutorsEndpoint.class).hasBean("executorsHealthIndicator");
                    var max = context.getBean(MeterRegistry.class)
                            .get("executor.pool.max")
                            .tag("name", "orders");
                    assertThat(max.gauge().value()).isEqualTo(3);
                });
    }

    @Test
    void withNoPoolsTheEndpointListsOnlyBootsOwn() {
        web.withPropertyValues(EXPOSED)
                .run(context -> assertThat(context.getBean(ExecutorsEndpoint.class)
                                .executors()
                                .executors())
                        .containsOnlyKeys("applicationTaskExecutor"));
    }

    @Test
    void theEndpointAndThePageAreAbsentUnlessExposed() {
        web.run(context ->
                assertThat(context).doesNotHaveBean(ExecutorsEndpoint.class).doesNotHaveBean("weirDashboardPage"));
    }

    @Test
    void withNoActuatorThePoolsStillRun() {
        Class<?>[] ours = ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> name.startsWith("dev.weir."))
                .map(name -> ClassUtils.resolveClassName(name, null))
                .toArray(Class<?>[]::new);

        new WebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(ours))
                .withClassLoader(new FilteredClassLoader(
                        "org.springframework.boot.actuate", "org.springframework.boot.health", "io.micrometer"))
                .withPropertyValues(EXPOSED)
                .withBean(
                        ManagedExecutor.class,
                        () -> ManagedExecutor.builder("orders").build())
                .run(context -> {
                    assertThat(context).doesNotHaveBean(ExecutorsEndpoint.class).doesNotHaveBean("weirMetrics");
                    assertThat(context.getBean(ManagedExecutor.class)
                                    .supplyAsync(() -> 1)
                                    .join())
                            .isEqualTo(1);
                });
    }
}
