package dev.weir.autoconfigure.metrics;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weir.Histogram;
import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import org.springframework.util.ClassUtils;

/** The two times of a task. Prometheus gets them as histograms; other registries take only a count and a sum. */
enum TaskTime {
    WAIT("weir.task.wait", "Time from a task's submission to its start"),
    RUN("weir.task.run", "Time from a task's start to its end");

    private static final boolean HAS_PROMETHEUS = ClassUtils.isPresent(
            "io.micrometer.prometheusmetrics.PrometheusMeterRegistry", TaskTime.class.getClassLoader());

    final String meterName;
    final String description;

    TaskTime(String meterName, String description) {
        this.meterName = meterName;
        this.description = description;
    }

    static void bind(ExecutorRegistry pools, MeterRegistry registry) {
        if (registry instanceof CompositeMeterRegistry composite) {
            composite.getRegistries().forEach(member -> bind(pools, member));
        } else if (HAS_PROMETHEUS && PrometheusHistogram.suits(registry)) {
            for (TaskTime time : values()) {
                pools.onPool(new PrometheusHistogram(time, registry)::add);
            }
        } else {
            for (TaskTime time : values()) {
                pools.onPool(pool -> time.registerTimer(pool, registry));
            }
        }
    }

    static double seconds(Duration duration) {
        return duration.toSeconds() + duration.toNanosPart() / 1e9;
    }

    Histogram of(ManagedExecutor pool) {
        return this == WAIT ? pool.snapshot().waitTime() : pool.snapshot().runTime();
    }

    private void registerTimer(ManagedExecutor pool, MeterRegistry registry) {
        FunctionTimer.builder(meterName, pool, p -> of(p).count(), p -> seconds(of(p).total()), SECONDS)
                .description(description)
                .tag(PoolMeters.NAME_TAG, pool.name())
                .register(registry);
    }
}
