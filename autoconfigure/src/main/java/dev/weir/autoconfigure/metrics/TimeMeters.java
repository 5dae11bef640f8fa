package dev.weir.autoconfigure.metrics;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.weir.Histogram;
import dev.weir.ManagedExecutor;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * One pool's wait or run time in a registry other than Prometheus's. Micrometer's timer cannot take buckets that are
 * counted elsewhere, so each bucket is a counter. Like the pool's other meters, these hold the pool itself.
 */
final class TimeMeters {

    private static final String OTLP = "io.micrometer.registry.otlp.OtlpMeterRegistry";
    private static final String STATSD = "io.micrometer.statsd.StatsdMeterRegistry";
    private static final List<Double> PERCENTILES = List.of(0.5, 0.9, 0.99);

    private final String name;
    private final String description;
    private final ManagedExecutor pool;
    private final Function<ManagedExecutor, Histogram> times;
    private final MeterRegistry registry;
    private final TimeReadings readings;

    TimeMeters(
            String name,
            String description,
            ManagedExecutor pool,
            Function<ManagedExecutor, Histogram> times,
            MeterRegistry registry) {
        this.name = name;
        this.description = description;
        this.pool = pool;
        this.times = times;
        this.registry = registry;
        this.readings = new TimeReadings(pool, times, registry.config().clock());
    }

    /** The other registries get no buckets, since most of their services charge for each series. */
    void register() {
        registerPercentiles();
        if (registryIs(STATSD) || registryIs(OTLP)) {
            registerCountAndSum();
            registerBuckets();
        } else {
            registerTimer();
        }
    }

    /** Named and tagged as Micrometer's own percentiles are. */
    private void registerPercentiles() {
        for (double share : PERCENTILES) {
            TimeGauge.builder(
                            name + ".percentile",
                            pool,
                            SECONDS,
                            p -> Seconds.in(readings.recent(p).percentile(share)))
                    .description(description + ", in the last minute")
                    .tags(PoolMeters.NAME_TAG, pool.name(), "phi", Double.toString(share))
                    .register(registry);
        }
    }

    private void registerTimer() {
        FunctionTimer.builder(
                        name,
                        pool,
                        p -> times.apply(p).count(),
                        p -> Seconds.in(times.apply(p).total()),
                        SECONDS)
                .description(description)
                .tag(PoolMeters.NAME_TAG, pool.name())
                .register(registry);
    }

    /**
     * StatsD would get a timer as one line for each task, all with the mean, and work out false percentiles from them.
     * OTLP would get it as a histogram, whose one bucket has the name of the last counter once it is in Prometheus.
     */
    private void registerCountAndSum() {
        counter(".count", Histogram::count).register(registry);
        counter(".sum", all -> 1000 * Seconds.in(all.total())).register(registry);
    }

    private void registerBuckets() {
        for (Duration bound : ExportedBuckets.BOUNDS) {
            String seconds =
                    BigDecimal.valueOf(bound.toNanos(), 9).stripTrailingZeros().toPlainString();
            counter(".bucket", all -> all.countUpTo(bound)).tag("le", seconds).register(registry);
        }
        counter(".bucket", Histogram::count).tag("le", "+Inf").register(registry);
    }

    private FunctionCounter.Builder<ManagedExecutor> counter(String suffix, ToDoubleFunction<Histogram> value) {
        return FunctionCounter.builder(name + suffix, pool, p -> value.applyAsDouble(readings.all(p)))
                .description(description)
                .tag(PoolMeters.NAME_TAG, pool.name());
    }

    /** By name, so that Weir needs neither registry on the class path. */
    private boolean registryIs(String className) {
        return Stream.<Class<?>>iterate(registry.getClass(), Objects::nonNull, Class::getSuperclass)
                .anyMatch(type -> type.getName().equals(className));
    }
}
