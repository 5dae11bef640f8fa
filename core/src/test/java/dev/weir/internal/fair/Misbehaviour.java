package dev.weir.internal.fair;

import static dev.weir.internal.simulation.Downstream.HANG;
import static dev.weir.internal.simulation.Events.SECOND;

import dev.weir.ManagedExecutor;
import dev.weir.internal.simulation.Downstream;
import dev.weir.internal.simulation.Draw;
import dev.weir.internal.simulation.Simulation;
import dev.weir.internal.simulation.Source;
import dev.weir.internal.simulation.Work;
import java.util.List;

/** The ways in which one group can try to take a whole pool. */
enum Misbehaviour {
    QUICK_FLOOD,
    SLOW_FLOOD,
    MANY_CLIENTS,
    BURSTS,
    HANG_GRADUALLY,
    HANG_AT_ONCE,
    HANG_ON_KEYS,
    SOME_TASKS_HANG,
    FLOOD_THAT_HANGS_LATER,
    FLOOD_OF_STAGES,
    FLOOD_OF_PARENTS,
    CHILDREN_HANG;

    void begin(Simulation simulation, ManagedExecutor group, Draw draw, long from, long until) {
        int threads = group.settings().maxSize();
        double millis = this == QUICK_FLOOD || this == FLOOD_THAT_HANGS_LATER || this == SOME_TASKS_HANG
                ? draw.between(10, 60)
                : draw.between(this == SLOW_FLOOD ? 100 : 20, 8000);
        double flood = draw.between(1.2, 4) * threads * 1000 / millis;
        Downstream downstream = simulation.downstream(millis);
        Work work = Work.on(group, downstream);
        Work child = Work.on(simulation.pool, downstream);
        Source source = simulation.source(
                switch (this) {
                    case HANG_ON_KEYS -> Work.on(() -> group.serial(draw.count(1, 4 * threads)), downstream);
                    case FLOOD_OF_STAGES -> work.then(child.then(child));
                    case FLOOD_OF_PARENTS, CHILDREN_HANG ->
                        Work.on(group, simulation.downstream(1))
                                .joining(draw.count(1, 8), child, draw.oneOf(List.of(Work.Join.values())));
                    default -> work;
                });
        switch (this) {
            case HANG_GRADUALLY, HANG_AT_ONCE, HANG_ON_KEYS, CHILDREN_HANG -> downstream.takes(HANG);
            case SOME_TASKS_HANG -> downstream.takes(random -> random.nextInt(20) == 0 ? HANG : millis);
            case FLOOD_THAT_HANGS_LATER -> simulation.events.at(from + 2 * SECOND, () -> downstream.takes(HANG));
            default -> {}
        }
        switch (this) {
            case MANY_CLIENTS -> source.closed(draw.count(threads, 10 * threads), from, until);
            case HANG_AT_ONCE -> source.burst(draw.count(threads, 2000), from);
            case HANG_GRADUALLY, HANG_ON_KEYS, CHILDREN_HANG -> source.open(draw.between(10, 200), from, until);
            case BURSTS -> {
                for (long time = from; time < until; time += (long) (draw.between(0.5, 4) * SECOND)) {
                    source.burst(draw.count(threads, 500), time);
                }
            }
            default -> source.open(flood, from, until);
        }
    }
}
