package dev.weir.autoconfigure.metrics;

import dev.weir.Histogram;
import dev.weir.ManagedExecutor;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.noop.NoopMeter;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * The wait or run time of every pool as a Prometheus histogram, from the pools' own bucket counts. Micrometer has no
 * meter for buckets that are counted elsewhere, so this goes to Prometheus's registry directly.
 */
final class PrometheusHistogram implements MultiCollector {

    private final String meterName;
    private final String description;
    private final Function<ManagedExecutor, Histogram> times;
    private final MeterRegistry registry;

    /**
     * By metric name, then by labels: filters may rename a meter, and a repeated series would make the scrape invalid.
     */
    private final Map<String, Map<Labels, ManagedExecutor>> series = new ConcurrentHashMap<>();

    private PrometheusHistogram(
            String meterName, String description, Function<ManagedExecutor, Histogram> times, MeterRegistry registry) {
        this.meterName = meterName;
        this.description = description;
        this.times = times;
        this.registry = registry;
    }

    static PrometheusHistogram register(
            String meterName, String description, Function<ManagedExecutor, Histogram> times, MeterRegistry registry) {
        var histogram = new PrometheusHistogram(meterName, description, times, registry);
        ((PrometheusMeterRegistry) registry).getPrometheusRegistry().register(histogram);
        return histogram;
    }

    static boolean suits(MeterRegistry registry) {
        return registry instanceof PrometheusMeterRegistry;
    }

    /** Common tags and filters apply only to meters, so a meter is made for a moment to see what they do to it. */
    void add(ManagedExecutor pool) {
        Meter probe = Gauge.builder(meterName, () -> 0)
                .tag(PoolMeters.NAME_TAG, pool.name())
                .register(registry);
        registry.remove(probe);
        if (probe instanceof NoopMeter) {
            return;
        }
        var convention = registry.config().namingConvention();
        Labels.Builder labels = Labels.builder();
        for (Tag tag : probe.getId().getConventionTags(convention)) {
            labels.label(tag.getKey(), tag.getValue());
        }
        series.computeIfAbsent(
                        probe.getId().getConventionName(convention) + "_seconds", name -> new ConcurrentHashMap<>())
                .putIfAbsent(labels.build(), pool);
    }

    @Override
    public MetricSnapshots collect() {
        MetricSnapshots.Builder metrics = MetricSnapshots.builder();
        series.forEach((name, pools) -> {
            HistogramSnapshot.Builder histogram =
                    HistogramSnapshot.builder().name(name).help(description);
            pools.forEach((labels, pool) -> histogram.dataPoint(dataPoint(labels, times.apply(pool))));
            metrics.metricSnapshot(histogram.build());
        });
        return metrics.build();
    }

    private static HistogramDataPointSnapshot dataPoint(Labels labels, Histogram times) {
        ClassicHistogramBuckets.Builder buckets = ClassicHistogramBuckets.builder();
        long below = 0;
        for (Duration bound : ExportedBuckets.BOUNDS) {
            long upTo = times.countUpTo(bound);
            buckets.bucket(Seconds.in(bound), upTo - below);
            below = upTo;
        }
        buckets.bucket(Double.POSITIVE_INFINITY, times.count() - below);
        return HistogramDataPointSnapshot.builder()
                .labels(labels)
                .classicHistogramBuckets(buckets.build())
                .sum(Seconds.in(times.total()))
                .build();
    }
}
