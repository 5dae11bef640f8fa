package dev.weir.internal.simulation;

import dev.weir.ManagedExecutor;
import dev.weir.PoolBuilder;
import dev.weir.internal.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A real pool on simulated time. It comes from the ordinary builder, so its admission, queue, keys, sharing, sizing, expiry and
 * statistics are the product's own, wired as in production. One thread acts for its workers, its timer and its users.
 *
 * <p>Two things are left out, because they look at real threads. The monitor does not run. And the search for deadlocks is
 * replaced by its result: when every thread waits on the pool's futures, a queued child is rescued.
 */
public final class Simulation {

    public final Events events = new Events();
    public final ManagedExecutor pool;

    private final Clock.Simulated clock = (Clock.Simulated) Thread.currentThread();
    private final List<SimulatedPool> pools = new ArrayList<>();
    private final Random seeds;

    private Simulation(long seed, Consumer<PoolBuilder> settings) {
        seeds = new Random(seed);
        LockSupport.setCurrentBlocker(this); // A simulated task only ever waits, so sharing sees each as parked.
        pool = addPool(settings).executor;
    }

    /** Builds a pool, and returns what the scenario makes of it. The same seed gives the same run. */
    public static <T> T of(long seed, Consumer<PoolBuilder> settings, Function<Simulation, T> scenario) {
        return CompletableFuture.supplyAsync(
                        () -> scenario.apply(new Simulation(seed, settings)), work -> new Clock.Simulated(work).start())
                .join();
    }

    /** A further pool, as in another instance of the application. */
    public SimulatedPool addPool(Consumer<PoolBuilder> settings) {
        pools.add(new SimulatedPool(events, settings));
        return pools.get(pools.size() - 1);
    }

    // Each has random numbers of its own, so that a workload stays the same when the pool behaves differently.

    public Downstream downstream(double meanMillis) {
        return new Downstream(events, new Random(seeds.nextLong()), meanMillis);
    }

    public Source source(Work work) {
        return source(pools.get(0), work);
    }

    public Source source(SimulatedPool target, Work work) {
        return new Source(target, events, new Random(seeds.nextLong()), work);
    }

    /** The first pool's thread limit now. */
    public int limit() {
        return pools.get(0).limit();
    }

    /** Runs on, and returns the mean of all the pools' limits together over that time. */
    public double meanLimitUntil(long time) {
        double sum = 0;
        int readings = 0;
        for (; clock.now < time; readings++) {
            runUntil(Math.min(time, clock.now + 50 * Events.MS));
            sum += pools.stream().mapToInt(SimulatedPool::limit).sum();
        }
        return sum / readings;
    }

    public void runUntil(long time) {
        while (true) {
            SimulatedPool first = pools.get(0);
            for (SimulatedPool each : pools) {
                first = each.timer.due() < first.timer.due() ? each : first;
            }
            long next = Math.min(events.nextTime(), first.timer.due());
            if (next > time) {
                break;
            }
            clock.now = Math.max(clock.now, next);
            if (first.timer.due() <= clock.now) {
                first.timer.run(clock.now);
            } else {
                events.runNext();
            }
            pools.forEach(SimulatedPool::dispatch);
        }
        clock.now = time;
    }
}
