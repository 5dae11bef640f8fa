package dev.weir.internal.sizing;

import static dev.weir.internal.simulation.Events.MS;
import static dev.weir.internal.simulation.Events.SECOND;

import dev.weir.ManagedExecutor;
import dev.weir.internal.simulation.Downstream;
import dev.weir.internal.simulation.Downstream.Excess;
import dev.weir.internal.simulation.Draw;
import dev.weir.internal.simulation.RunTimes;
import dev.weir.internal.simulation.Simulation;
import dev.weir.internal.simulation.Source;
import dev.weir.internal.simulation.Work;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * Ten seconds of a drawn workload.
 *
 * @param threads how many the load would keep busy if nothing limited it
 * @param knee 0 while the downstream hangs
 * @param timeoutMillis the queue-timeout, or 0
 */
record Phase(
        Arrivals arrivals,
        int threads,
        int millis,
        RunTimes runTimes,
        int knee,
        Excess excess,
        double failureShare,
        Shape shape,
        int timeoutMillis) {

    static final long LENGTH = 10 * SECOND;
    static final int NO_KNEE = Integer.MAX_VALUE;

    /** Keeps the simulations quick. */
    private static final int MOST_PER_SECOND = 2000;

    enum Arrivals {
        OPEN,
        CLOSED,
        BURSTS
    }

    enum Shape {
        PLAIN,
        STAGES,
        JOINS_OWN_FUTURES,
        JOINS_JDK_FUTURES,
        KEYS,
        CAPPED,
        GROUPS
    }

    static Phase draw(Draw draw, int maxSize) {
        int millis = draw.count(1, 3000);
        int knee = draw.chance(0.05) ? 0 : draw.chance(0.5) ? NO_KNEE : draw.count(Math.max(1, maxSize / 40), maxSize);
        int threads = draw.count(Math.max(1, maxSize / 10), 3 * maxSize);
        return new Phase(
                draw.oneOf(List.of(Arrivals.values())),
                threads,
                Math.max(millis, 1000 * threads / MOST_PER_SECOND),
                draw.oneOf(List.of(RunTimes.values())),
                knee,
                knee == 0 || draw.chance(0.5) ? Excess.QUEUES : draw.oneOf(List.of(Excess.values())),
                draw.chance(0.2) ? Math.min(1, draw.between(0.05, 1.2)) : 0,
                draw.chance(0.5) ? Shape.PLAIN : draw.oneOf(List.of(Shape.values())),
                draw.chance(0.3) ? draw.count(100, 3000) : 0);
    }

    /** Plans this phase from the given time. */
    Source begin(Simulation simulation, Downstream downstream, long from) {
        int maxSize = simulation.pool.settings().maxSize();
        simulation.events.at(from, () -> {
            downstream.takes(millis, runTimes).knee(knee, excess).fails(failureShare);
            simulation.pool.reconfigure(settings -> settings.queueTimeout(
                            timeoutMillis == 0 ? null : Duration.ofMillis(timeoutMillis))
                    .taskMaxActive("capped", shape == Shape.CAPPED ? Math.max(1, maxSize / 4) : null));
        });
        return send(simulation.source(work(simulation, downstream)), from, from + LENGTH);
    }

    Source send(Source source, long from, long until) {
        double perSecond = 1000.0 * threads / millis;
        long betweenBursts = Math.max(2 * SECOND, 2 * MS * millis);
        switch (arrivals) {
            case OPEN -> source.open(perSecond, from, until);
            case CLOSED -> source.backOff(200 * MS).closed(threads, from, until);
            case BURSTS -> {
                for (long time = from; time < until; time += betweenBursts) {
                    source.burst((int) Math.ceil(perSecond * betweenBursts / SECOND), time);
                }
            }
        }
        return source;
    }

    Work work(Simulation simulation, Downstream downstream) {
        ManagedExecutor pool = simulation.pool;
        Work plain = Work.on(pool, downstream);
        Work parent = Work.on(pool, simulation.downstream(1));
        int[] turn = {0};
        Supplier<Integer> key = () -> turn[0]++ % (shape == Shape.GROUPS ? 5 : 2 * threads);
        return switch (shape) {
            case PLAIN -> plain;
            case STAGES -> plain.then(plain);
            case JOINS_OWN_FUTURES -> parent.joining(2, plain, Work.Join.OWN_FUTURES);
            case JOINS_JDK_FUTURES -> parent.joining(1, plain, Work.Join.JDK_FUTURES);
            case KEYS -> Work.on(() -> pool.serial(key.get()), downstream);
            case CAPPED -> Work.on(() -> key.get() % 2 == 0 ? pool.named("capped") : pool, downstream);
            case GROUPS -> Work.on(() -> pool.group(key.get()), downstream);
        };
    }
}
