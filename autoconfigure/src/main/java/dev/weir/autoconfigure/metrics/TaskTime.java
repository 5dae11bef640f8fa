package dev.weir.autoconfigure.metrics;

import dev.weir.Histogram;
import dev.weir.ManagedExecutor;
import dev.weir.PoolSnapshot;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.function.Function;
import org.springframework.util.ClassUtils;

/** The two times of a task. Prometheus gets them as histograms; other registries get {@link TimeMeters}. */
enum TaskTime {
    WAIT("weir.task.wait", "Time from a task's submission to its start", PoolSnapshot::waitTime),
    RUN("weir.task.run", "Time from a task's start to its end", PoolSnapshot::runTime);

    private static final boolean HAS_PROMETHEUS = ClassUtils.isPresent(
            "io.micrometer.prometheusmetrics.PrometheusMeterRegistry", TaskTime.class.getClassLoader());

    private final String meterName;
    private final String description;

    @SuppressWarnings("ImmutableEnumChecker") // A method reference.
    private final Function<PoolSnapshot, Histogram> histogram;

    TaskTime(String meterName, String description, Function<PoolSnapshot, Histogram> histogram) {
        this.meterName = meterName;
        this.description = description;
        this.histogram = histogram;
    }

    void bind(ExecutorRegistry pools, ScrapeSnapshots snapshots, MeterRegistry registry) {
        Function<ManagedExecutor, Histogram> times = histogram.compose(snapshots::of);
        if (registry instanceof CompositeMeterRegistry composite) {
            composite.getRegistries().forEach(member -> bind(pools, snapshots, member));
        } else if (HAS_PROMETHEUS && PrometheusHistogram.suits(registry)) {
            pools.onPool(PrometheusHistogram.register(meterName, description, times, registry)::add);
        } else {
            pools.onPool(pool -> new TimeMeters(meterName, description, pool, times, registry).register());
        }
    }
}
