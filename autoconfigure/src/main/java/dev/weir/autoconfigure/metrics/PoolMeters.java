package dev.weir.autoconfigure.metrics;

import static io.micrometer.core.instrument.binder.BaseUnits.TASKS;
import static io.micrometer.core.instrument.binder.BaseUnits.THREADS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.weir.Finding;
import dev.weir.ManagedExecutor;
import dev.weir.Outcome;
import dev.weir.PoolSetting;
import dev.weir.PoolSnapshot;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import java.util.function.ToDoubleFunction;

/**
 * One pool's gauges and counters. Micrometer holds a meter's object weakly, so that is always the pool itself, which
 * the executor registry keeps alive.
 */
final class PoolMeters {

    static final String NAME_TAG = "name";

    private final ManagedExecutor pool;
    private final ScrapeSnapshots snapshots;
    private final MeterRegistry registry;
    private final Tags tags;

    PoolMeters(ManagedExecutor pool, ScrapeSnapshots snapshots, MeterRegistry registry) {
        this.pool = pool;
        this.snapshots = snapshots;
        this.registry = registry;
        this.tags = Tags.of(NAME_TAG, pool.name());
    }

    void register() {
        registerStandard();
        registerCounts();
        registerHealth();
    }

    /** Names, units and tags are exactly Micrometer's, since Prometheus refuses one name in two shapes. */
    private void registerStandard() {
        gauge(
                "executor.active",
                THREADS,
                "Threads that have a task",
                now -> now.threads().active());
        gauge(
                "executor.pool.size",
                THREADS,
                "Threads in the pool",
                now -> now.threads().size());
        gauge(
                "executor.pool.core",
                THREADS,
                "The core size",
                now -> now.settings().coreSize());
        gauge(
                "executor.pool.max",
                THREADS,
                "The maximum size",
                now -> now.settings().maxSize());
        gauge("executor.queued", TASKS, "Tasks that wait", now -> now.queue().size());
        gauge(
                "executor.queue.remaining",
                TASKS,
                "Free slots in the queue",
                now -> now.queue().remaining());
        counter("executor.completed", "Tasks that ran to their end", PoolMeters::completed)
                .baseUnit(TASKS)
                .register(registry);
    }

    private void registerCounts() {
        for (Outcome outcome : Outcome.values()) {
            counter("weir.tasks", "Tasks by how they ended", tasks -> tasks.count(outcome))
                    .tag("outcome", PoolSetting.spell(outcome))
                    .register(registry);
        }
        counter("weir.tasks.submitted", "Tasks offered, accepted or not", PoolSnapshot.Tasks::submitted)
                .register(registry);
        counter("weir.tasks.caller.runs", "Tasks that ran on their submitter", PoolSnapshot.Tasks::callerRuns)
                .register(registry);
        counter(
                        "weir.tasks.rescued",
                        "Tasks run on a compensation thread to end a deadlock",
                        PoolSnapshot.Tasks::rescued)
                .register(registry);
    }

    private void registerHealth() {
        gauge(
                "weir.limit",
                THREADS,
                "Threads that may run tasks now",
                now -> now.threads().limit());
        TimeGauge.builder(
                        "weir.queue.oldest.age",
                        pool,
                        NANOSECONDS,
                        read(now -> now.queue().oldestAge().toNanos()))
                .description("How long the next task has waited for a thread")
                .tags(tags)
                .register(registry);
        for (Finding.Kind kind : Finding.Kind.values()) {
            Gauge.builder("weir.findings", pool, read(now -> has(now, kind) ? 1 : 0))
                    .description("1 while the pool has a finding of this kind")
                    .tags(tags.and("kind", PoolSetting.spell(kind)))
                    .register(registry);
        }
    }

    private void gauge(String name, String unit, String description, ToDoubleFunction<PoolSnapshot> value) {
        Gauge.builder(name, pool, read(value))
                .baseUnit(unit)
                .description(description)
                .tags(tags)
                .register(registry);
    }

    private FunctionCounter.Builder<ManagedExecutor> counter(
            String name, String description, ToDoubleFunction<PoolSnapshot.Tasks> count) {
        return FunctionCounter.builder(name, pool, read(now -> count.applyAsDouble(now.tasks())))
                .description(description)
                .tags(tags);
    }

    private ToDoubleFunction<ManagedExecutor> read(ToDoubleFunction<PoolSnapshot> value) {
        return observed -> value.applyAsDouble(snapshots.of(observed));
    }

    private static double completed(PoolSnapshot.Tasks tasks) {
        return (double) tasks.succeeded() + tasks.failed() + tasks.count(Outcome.TIMED_OUT);
    }

    private static boolean has(PoolSnapshot snapshot, Finding.Kind kind) {
        return snapshot.findings().stream().anyMatch(finding -> finding.kind() == kind);
    }
}
