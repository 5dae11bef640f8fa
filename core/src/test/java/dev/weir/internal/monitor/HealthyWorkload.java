package dev.weir.internal.monitor;

import static dev.weir.internal.simulation.Downstream.HANG;
import static dev.weir.internal.simulation.Events.MS;
import static dev.weir.internal.simulation.Events.SECOND;

import dev.weir.ManagedExecutor;
import dev.weir.PoolBuilder;
import dev.weir.PoolType;
import dev.weir.internal.simulation.Downstream;
import dev.weir.internal.simulation.Draw;
import dev.weir.internal.simulation.Periodic;
import dev.weir.internal.simulation.Simulation;
import dev.weir.internal.simulation.Source;
import dev.weir.internal.simulation.Work;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Workloads in which nothing is wrong. No first run takes over 30 seconds while others wait. */
enum HealthyWorkload {
    BATCH,
    BATCH_AFTER_QUICK_TASKS,
    BATCH_UNDER_A_CAP,
    BATCH_ON_KEYS,
    BATCH_IN_A_GROUP,
    CONSUMERS,
    SOCKETS,
    BURSTS,
    COLD_START,
    SHUTDOWN,
    PERIODIC_JOBS;

    private static final long END = 90 * SECOND;

    FindingRecorder run(long seed) {
        var draw = new Draw(seed);
        int threads = draw.count(this == BATCH || this == BATCH_AFTER_QUICK_TASKS || this == CONSUMERS ? 1 : 8, 32);
        Consumer<PoolBuilder> settings = builder -> {
            builder.maxSize(threads).queueCapacity(10_000);
            if (this == BATCH_UNDER_A_CAP) {
                builder.taskMaxActive("batch", draw.count(1, threads / 2));
            } else if (this == PERIODIC_JOBS) {
                builder.type(PoolType.SCHEDULED).maxSize(draw.count(1, 2));
            }
        };
        return FindingRecorder.of(seed, settings, END, simulation -> begin(simulation, draw, threads));
    }

    private void begin(Simulation simulation, Draw draw, int threads) {
        ManagedExecutor pool = simulation.pool;
        double millis = draw.between(50, 300);
        Downstream service = simulation.downstream(millis);
        Source requests = simulation.source(Work.on(pool.named("request"), service));
        double light = draw.between(0.05, 0.15) * threads * 1000 / millis;
        ManagedExecutor batch = pool.named("batch");
        Downstream step = simulation.downstream(draw.between(100, 19_000));
        int size = draw.count(threads + 1, 50 * threads);
        switch (this) {
            case BATCH -> simulation.source(Work.on(batch, step)).burst(size, SECOND);
            case BATCH_AFTER_QUICK_TASKS -> {
                requests.closed(1, 0, 9 * SECOND);
                simulation.source(Work.on(batch, step)).burst(size, 10 * SECOND);
            }
            case BATCH_UNDER_A_CAP, BATCH_ON_KEYS, BATCH_IN_A_GROUP -> {
                requests.open(light, 0, END);
                Work work = Work.on(
                        () -> this == BATCH_ON_KEYS
                                ? batch.serial(draw.count(1, threads / 2))
                                : this == BATCH_IN_A_GROUP ? batch.group("nightly") : batch,
                        step);
                simulation.source(work).burst(size, 10 * SECOND);
            }
            case CONSUMERS -> {
                int loops = draw.chance(0.5) ? threads : draw.count(1, threads);
                Source consumers = simulation.source(Work.on(pool.named("consumer"), step.takes(100)));
                IntStream.range(0, draw.count(1, 8) - 1).forEach(restart -> consumers.burst(loops, restart * SECOND));
                simulation.events.at(9 * SECOND, () -> step.takes(HANG));
                consumers.burst(loops, 10 * SECOND);
                if (threads - loops >= 2) {
                    requests.open(light * (threads - loops) / threads, 0, END);
                }
            }
            case SOCKETS -> {
                Source sockets =
                        simulation.source(Work.on(pool.named("socket"), step.takes(draw.between(20_000, 600_000))));
                IntStream.range(0, threads).forEach(i -> sockets.burst(1, (long) (draw.between(1, 80) * SECOND)));
            }
            case BURSTS -> {
                requests.open(2 * light, 0, END);
                for (long time = SECOND; time < END; time += (long) (draw.between(12, 30) * SECOND)) {
                    requests.burst((int) (draw.between(0.5, 7) * threads * 1000 / millis), time);
                }
            }
            case COLD_START -> {
                service.knee(0);
                simulation.events.at((long) (draw.between(1, 25) * SECOND), () -> service.knee(Integer.MAX_VALUE));
                requests.open(2 * light, 0, END);
            }
            case SHUTDOWN -> {
                requests.open(2 * light, 0, 40 * SECOND);
                simulation.source(Work.on(batch, step)).burst(size, 10 * SECOND);
                simulation.events.at(10 * SECOND + draw.count(1, 2000) * MS, pool::shutdown);
            }
            case PERIODIC_JOBS -> {
                for (int job = draw.count(2, 5); job > 0; job--) {
                    Work work = Work.on(pool.named("job " + job), simulation.downstream(draw.between(1, 200)));
                    Periodic.every(draw.count(200, 20_000) * MS, 0, work);
                }
            }
        }
    }
}
