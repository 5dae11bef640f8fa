package dev.weir.autoconfigure.metrics;

import static dev.weir.autoconfigure.testing.Blockage.awaitQuiet;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.weir.Finding;
import dev.weir.Histogram;
import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.WeirAutoConfiguration;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import dev.weir.autoconfigure.testing.Blockage;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Collectors;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.MetricsAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusMetricsExportAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.simple.SimpleMetricsExportAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.jvm.JvmMetricsAutoConfiguration;
import org.springframework.boot.micrometer.metrics.autoconfigure.task.TaskExecutorMetricsAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.annotation.EnableAsync;

class MetricsTest {

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    WeirAutoConfiguration.class,
                    WeirMetricsAutoConfiguration.class,
                    MetricsAutoConfiguration.class,
                    CompositeMeterRegistryAutoConfiguration.class,
                    PrometheusMetricsExportAutoConfiguration.class,
                    SimpleMetricsExportAutoConfiguration.class,
                    JvmMetricsAutoConfiguration.class))
            .withPropertyValues("weir.pools.orders.max-size=1", "weir.pools.orders.queue-capacity=2");

    @EnableAsync
    static class AsyncOnOrders implements AsyncConfigurer {

        private final Executor orders;

        AsyncOnOrders(@Qualifier("orders") Executor orders) {
            this.orders = orders;
        }

        @Override
        public Executor getAsyncExecutor() {
            return orders;
        }
    }

    @Test
    void gaugesAndCountersFollowThePool() {
        runner.run(context -> {
            ManagedExecutor pool = orders(context);
            try (var unused = new Blockage(pool, 1, 2)) {
                assertThatThrownBy(() -> pool.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
                pool.reconfigure(settings -> settings.queueCapacity(7));

                assertThat(scrape(context))
                        .containsEntry("executor_active_threads{name=\"orders\"}", 1.0)
                        .containsEntry("executor_pool_size_threads{name=\"orders\"}", 1.0)
                        .containsEntry("executor_queued_tasks{name=\"orders\"}", 2.0)
                        .containsEntry("executor_queue_remaining_tasks{name=\"orders\"}", 5.0);
            }
            pool.runAsync(() -> {
                throw new IllegalStateException("out of stock");
            });
            awaitQuiet(pool);
            pool.reconfigure(settings -> settings.coreSize(3).maxSize(9));

            assertThat(scrape(context))
                    .containsEntry("executor_pool_core_threads{name=\"orders\"}", 3.0)
                    .containsEntry("executor_pool_max_threads{name=\"orders\"}", 9.0)
                    .containsEntry("executor_completed_tasks_total{name=\"orders\"}", 4.0)
                    .containsEntry("weir_tasks_submitted_total{name=\"orders\"}", 5.0)
                    .containsEntry("weir_tasks_total{name=\"orders\",outcome=\"succeeded\"}", 3.0)
                    .containsEntry("weir_tasks_total{name=\"orders\",outcome=\"failed\"}", 1.0)
                    .containsEntry("weir_tasks_total{name=\"orders\",outcome=\"rejected\"}", 1.0)
                    .containsEntry("weir_tasks_total{name=\"orders\",outcome=\"timed-out\"}", 0.0);
        });
    }

    @Test
    void histogramsHoldThePoolsOwnCountsAndRunTimeLeavesOutTheWait() {
        runner.run(context -> {
            ManagedExecutor pool = orders(context);
            try (var unused = new Blockage(pool, 1, 2)) {
                Thread.sleep(260); // The time itself is what is measured.
            }
            Histogram runTime = pool.snapshot().runTime();

            assertThat(context.getBean(PrometheusMeterRegistry.class).scrape())
                    .contains("# TYPE weir_task_wait_seconds histogram", "# TYPE weir_task_run_seconds histogram");
            Map<String, Double> series = scrape(context);
            assertThat(series)
                    .containsEntry("weir_task_wait_seconds_bucket{name=\"orders\",le=\"0.25\"}", 1.0)
                    .containsEntry("weir_task_run_seconds_bucket{name=\"orders\",le=\"0.25\"}", 2.0)
                    .containsEntry("weir_task_run_seconds_bucket{name=\"orders\",le=\"+Inf\"}", 3.0)
                    .containsEntry("weir_task_run_seconds_count{name=\"orders\"}", 3.0)
                    .containsEntry("weir_task_run_seconds_bucket{name=\"orders\",le=\"0.001\"}", (double)
                            runTime.countUpTo(Duration.ofMillis(1)));
            assertThat(series.get("weir_task_run_seconds_sum{name=\"orders\"}"))
                    .isCloseTo(runTime.total().toNanos() / 1e9, within(1e-9));
            assertThat(scrape(context)).containsEntry("weir_task_run_seconds_count{name=\"orders\"}", 3.0);
        });
    }

    @Test
    void theManualHasEveryKindOfFindingAndTheNumberOfSeries() throws IOException {
        String manual = Files.readString(Path.of("../docs/metrics.md")).replaceAll("\\s+", " ");
        runner.run(context -> {
            long series = scrape(context).keySet().stream()
                    .filter(name -> name.contains("name=\"orders\""))
                    .count();

            assertThat(manual).contains("a pool's " + series + " series");
            assertThat(context.getBean(MeterRegistry.class).get("weir.findings").gauges())
                    .map(gauge -> gauge.getId().getTag("kind"))
                    .hasSameSizeAs(Finding.Kind.values())
                    .allSatisfy(kind -> assertThat(manual).contains("`" + kind + "`"));
        });
    }

    @Test
    void noValueTurnsNaNAfterAGarbageCollection() {
        runner.run(context -> {
            scrape(context);
            var garbage = new WeakReference<>(new Object());
            Awaitility.await().until(() -> {
                System.gc();
                return garbage.get() == null;
            });

            Map<String, Double> series = scrape(context);
            series.keySet().removeIf(key -> !key.contains("orders"));
            assertThat(series).containsEntry("executor_pool_max_threads{name=\"orders\"}", 1.0);
            assertThat(series.values()).noneMatch(value -> value.isNaN());
        });
    }

    @Test
    void commonTagsAndFiltersReachTheHistograms() {
        runner.withPropertyValues(
                        "management.metrics.tags.cloud.region=north", "management.metrics.enable.weir.task.wait=false")
                .run(context -> assertThat(scrape(context).keySet())
                        .contains("weir_task_run_seconds_count{cloud_region=\"north\",name=\"orders\"}")
                        .noneMatch(key -> key.startsWith("weir_task_wait") || key.startsWith("weir_task_run{")));
    }

    @Test
    void aFilterThatMergesPoolsDoesNotSpoilTheScrape() {
        runner.withBean(MeterFilter.class, () -> MeterFilter.ignoreTags("name"))
                .withBean(
                        "mail",
                        ManagedExecutor.class,
                        () -> ManagedExecutor.builder("mail").build())
                .run(context -> assertThat(scrape(context)).containsKey("weir_task_run_seconds_count"));
    }

    @Test
    void aPoolAddedLaterGetsMetersAndItsNameStaysText() {
        runner.run(context -> {
            scrape(context);

            context.getBean(ExecutorRegistry.class)
                    .register(ManagedExecutor.builder("a\"} 1 \\").build());

            assertThat(scrape(context))
                    .containsEntry("weir_task_wait_seconds_count{name=\"a\\\"} 1 \\\\\"}", 0.0)
                    .containsEntry("executor_queued_tasks{name=\"a\\\"} 1 \\\\\"}", 0.0);
        });
    }

    @Test
    void bootsOwnExecutorSharesTheNamesAndGetsNothingFromUs() {
        runner.withConfiguration(AutoConfigurations.of(
                        TaskExecutionAutoConfiguration.class, TaskExecutorMetricsAutoConfiguration.class))
                .withPropertyValues("spring.task.execution.mode=force")
                .run(context -> {
                    var keys = scrape(context).keySet();
                    var boots = keys.stream()
                            .filter(key -> key.contains("applicationTaskExecutor"))
                            .toList();

                    assertThat(boots).hasSize(7).noneMatch(key -> key.startsWith("weir"));
                    boots.forEach(key -> assertThat(keys).contains(key.replace("applicationTaskExecutor", "orders")));
                });
    }

    @Test
    void withoutPrometheusTheTimesAreTimers() {
        runner.withClassLoader(new FilteredClassLoader("io.micrometer.prometheusmetrics", "io.prometheus"))
                .run(context -> {
                    new Blockage(orders(context), 1, 1).close();

                    var timer = context.getBean(MeterRegistry.class)
                            .get("weir.task.run")
                            .functionTimer();
                    assertThat(timer.count()).isEqualTo(2);
                    assertThat(timer.totalTime(NANOSECONDS))
                            .isCloseTo(
                                    (double) orders(context)
                                            .snapshot()
                                            .runTime()
                                            .total()
                                            .toNanos(),
                                    within(10.0));
                });
    }

    @Test
    void eachOfTwoRegistriesGetsTheTimesInItsOwnForm() {
        runner.withBean(SimpleMeterRegistry.class).run(context -> {
            new Blockage(orders(context), 1, 0).close();

            assertThat(scrape(context)).containsEntry("weir_task_run_seconds_count{name=\"orders\"}", 1.0);
            var other = context.getBean(SimpleMeterRegistry.class);
            assertThat(other.get("weir.task.run").functionTimer().count()).isEqualTo(1);
        });
    }

    @ParameterizedTest(name = "lazy: {0}")
    @ValueSource(booleans = {false, true})
    void theJvmAndThePoolsBothHaveMetricsBesideAnAsyncConfigurer(boolean lazy) {
        runner.withUserConfiguration(AsyncOnOrders.class)
                .withInitializer(context -> {
                    if (lazy) {
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor());
                    }
                })
                .run(context -> assertThat(scrape(context))
                        .containsKeys(
                                "jvm_threads_live_threads",
                                "executor_pool_max_threads{name=\"orders\"}",
                                "weir_task_run_seconds_count{name=\"orders\"}"));
    }

    private static ManagedExecutor orders(ApplicationContext context) {
        return context.getBean("orders", ManagedExecutor.class);
    }

    /** Fails on a repeated series, as Prometheus does. */
    private static Map<String, Double> scrape(ApplicationContext context) {
        return context.getBean(PrometheusMeterRegistry.class)
                .scrape()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .collect(Collectors.toMap(
                        line -> line.substring(0, line.lastIndexOf(' ')),
                        line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1))));
    }
}
