package dev.weir.internal.monitor;

import static dev.weir.internal.simulation.Events.MS;
import static dev.weir.internal.simulation.Events.SECOND;

import dev.weir.Finding.Kind;
import dev.weir.ManagedExecutor;
import dev.weir.PoolBuilder;
import dev.weir.PoolType;
import dev.weir.internal.simulation.Downstream;
import dev.weir.internal.simulation.Draw;
import dev.weir.internal.simulation.Periodic;
import dev.weir.internal.simulation.Simulation;
import dev.weir.internal.simulation.Source;
import dev.weir.internal.simulation.Work;
import java.time.Duration;
import java.util.function.Consumer;

/** Workloads in which tasks named {@value #FAULTY_TASK} go wrong from {@link #START} until {@link #STOP}. */
enum FaultyWorkload {
    HANG(Kind.STALLED),
    HANG_WITH_A_QUEUE_TIMEOUT(Kind.STALLED),
    HANG_IN_A_GROUP(Kind.STUCK),
    HANG_UNDER_A_CAP(Kind.STUCK),
    HANG_ON_A_KEY(Kind.STUCK),
    HANG_IN_A_LARGE_POOL(Kind.STUCK),
    OVERLOAD(Kind.BACKLOG),
    OVERLOAD_WITH_A_QUEUE_TIMEOUT(Kind.SATURATED),
    BURSTS_OVERFLOW(Kind.SATURATED),
    FAILURES(Kind.FAILING),
    LATE_JOB(Kind.BACKLOG);

    static final String FAULTY_TASK = "culprit";
    static final long START = 20 * SECOND;
    static final long STOP = 55 * SECOND;

    private final Kind kind;

    FaultyWorkload(Kind kind) {
        this.kind = kind;
    }

    /** @param end when the cause had stopped, and the tasks that it held up had ended */
    record Course(FindingRecorder recorder, Kind kind, long end) {}

    Course run(long seed) {
        var draw = new Draw(seed);
        // Failing takes about a dozen runs, which a smaller pool does not have in ten seconds.
        int threads =
                this == HANG_IN_A_LARGE_POOL ? 2000 : draw.count(kind == Kind.STUCK || this == FAILURES ? 8 : 2, 24);
        double millis = draw.between(100, 300);
        Consumer<PoolBuilder> settings = builder -> {
            builder.maxSize(threads).queueCapacity(this == BURSTS_OVERFLOW ? threads : 100_000);
            switch (this) {
                case HANG_WITH_A_QUEUE_TIMEOUT, OVERLOAD_WITH_A_QUEUE_TIMEOUT ->
                    builder.queueTimeout(Duration.ofMillis(draw.count(1000, 2000)));
                case HANG_UNDER_A_CAP -> builder.taskMaxActive(FAULTY_TASK, draw.count(1, threads / 2));
                case LATE_JOB -> builder.type(PoolType.SCHEDULED).maxSize(1);
                default -> {}
            }
        };
        return Simulation.of(seed, settings, simulation -> {
            var recorder = new FindingRecorder(simulation);
            Source source = begin(simulation, draw, threads * 1000 / millis, millis);
            simulation.runUntil(START + 3 * SECOND);
            // A group of quick tasks that is alone in a small pool may have every thread when it hangs.
            boolean tookAll = this == HANG_IN_A_GROUP
                    && simulation.pool.runningTasks(threads, false).stream()
                                    .filter(task -> task.name().equals(FAULTY_TASK))
                                    .count()
                            == threads;
            simulation.runUntil(STOP + 80 * SECOND);
            long end = source.requests()
                    .filter(request -> request.ended - request.sent > SECOND)
                    .mapToLong(request -> request.ended)
                    .reduce(STOP, Math::max);
            return new Course(recorder, tookAll ? Kind.STALLED : kind, end);
        });
    }

    /** The capacity is in tasks a second. */
    private Source begin(Simulation simulation, Draw draw, double capacity, double millis) {
        ManagedExecutor named = simulation.pool.named(FAULTY_TASK);
        Downstream downstream = simulation.downstream(millis);
        Source source = simulation.source(Work.on(
                this == HANG_IN_A_GROUP ? named.group("tenant") : this == HANG_ON_A_KEY ? named.serial("key") : named,
                downstream));
        long end = STOP + 25 * SECOND;
        switch (this) {
            case HANG, HANG_WITH_A_QUEUE_TIMEOUT, FAILURES -> source.open(capacity * draw.between(0.2, 0.3), 0, end);
            case HANG_IN_A_GROUP, HANG_UNDER_A_CAP, HANG_ON_A_KEY, HANG_IN_A_LARGE_POOL -> {
                switch (this) {
                    case HANG_IN_A_GROUP -> source.open(capacity * draw.between(0.2, 0.3), 0, end);
                    case HANG_IN_A_LARGE_POOL -> source.open(draw.between(5, 40), 0, end);
                    default -> source.closed(1, 0, end).burst(simulation.limit(), START + MS);
                }
                if (draw.chance(0.7)) {
                    Work other = Work.on(simulation.pool.named("other"), simulation.downstream(20));
                    simulation.source(other).open(draw.between(0.1, 20), 0, end);
                }
            }
            case OVERLOAD, OVERLOAD_WITH_A_QUEUE_TIMEOUT ->
                source.open(capacity * 0.2, 0, end)
                        .burst((int) (1.5 * capacity), START)
                        .open(capacity * draw.between(1.1, 1.8), START, STOP);
            case BURSTS_OVERFLOW -> {
                for (long time = START; time < STOP; time += (long) (draw.between(1, 9) * SECOND)) {
                    source.burst(draw.count(50, 200), time);
                }
            }
            case LATE_JOB -> {
                Periodic.every(200 * MS, 0, Work.on(simulation.pool.named("poll"), simulation.downstream(5)));
                double takes = draw.between(3000, 4500);
                var job = Periodic.every(
                        draw.count(500, 2500) * MS, START, Work.on(named, downstream.takes(any -> takes)));
                simulation.events.at(STOP - (long) (takes * MS), () -> job.cancel(false));
            }
        }
        if (this == FAILURES) {
            simulation.events.at(START, () -> downstream.fails(draw.between(0.9, 1)));
            simulation.events.at(STOP, () -> downstream.fails(0));
        } else if (kind == Kind.STALLED || kind == Kind.STUCK) {
            simulation.events.at(START, () -> downstream.knee(0));
            simulation.events.at(STOP, () -> downstream.knee(Integer.MAX_VALUE));
        }
        return source;
    }
}
