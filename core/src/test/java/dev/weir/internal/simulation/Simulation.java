package dev.weir.internal.simulation;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.weir.ManagedExecutor;
import dev.weir.PoolBuilder;
import dev.weir.internal.Internals;
import dev.weir.internal.deadlock.DeadlockDetector;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.kernel.SimulatedWorkers;
import dev.weir.internal.monitor.HealthMonitor;
import dev.weir.internal.simulation.Request.Result;
import dev.weir.internal.task.SimulatedRun;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.time.SimulatedTimer;
import dev.weir.internal.worker.WorkerContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/**
 * A real pool on simulated time. It comes from the ordinary builder, so its admission, queue, keys, sharing, sizing, expiry and
 * statistics are the product's own, wired as in production. One thread acts for its workers, its timer and its users.
 *
 * <p>Two things are left out, because they look at real threads. The monitor does not run. And the search for deadlocks is
 * replaced by its result: when every thread waits on the pool's futures, a queued child is rescued.
 */
public final class Simulation {

    private static final String NAME = "simulated";

    static {
        ((Logger) LoggerFactory.getLogger("dev.weir.pool." + NAME)).setLevel(Level.OFF);
    }

    public final Events events = new Events();
    public final ManagedExecutor pool;

    private final Clock.Simulated clock = (Clock.Simulated) Thread.currentThread();
    private final Random seeds;
    private final PoolView view;
    private final SimulatedWorkers workers;
    private final SimulatedTimer timer;
    private int running;
    private int inVisibleWaits;

    private Simulation(long seed, Consumer<PoolBuilder> settings) {
        seeds = new Random(seed);
        PoolBuilder builder = ManagedExecutor.builder(NAME).threadFactory(worker -> new Thread() {
            @Override
            public synchronized void start() {
                addWorker();
            }
        });
        settings.accept(builder);
        pool = builder.build();
        view = Internals.viewOf(pool);
        workers = new SimulatedWorkers(Internals.kernelOf(pool));
        timer = new SimulatedTimer(
                workers.timer(), task -> !(task instanceof HealthMonitor || task instanceof DeadlockDetector));
    }

    /** Builds a pool, and returns what the scenario makes of it. The same seed gives the same run. */
    public static <T> T of(long seed, Consumer<PoolBuilder> settings, Function<Simulation, T> scenario) {
        return CompletableFuture.supplyAsync(
                        () -> scenario.apply(new Simulation(seed, settings)), work -> new Clock.Simulated(work).start())
                .join();
    }

    private void addWorker() {
        workers.add();
    }

    // Each has random numbers of its own, so that a workload stays the same when the pool behaves differently.

    public Downstream downstream(double meanMillis) {
        return new Downstream(events, new Random(seeds.nextLong()), meanMillis);
    }

    public Source source(Work work) {
        return new Source(this, new Random(seeds.nextLong()), work);
    }

    /** The pool's thread limit now. */
    public int limit() {
        return view.limits().threads();
    }

    public void runUntil(long time) {
        for (long next; (next = Math.min(events.nextTime(), timer.due())) <= time; ) {
            clock.now = Math.max(clock.now, next);
            if (timer.due() <= clock.now) {
                timer.run(clock.now);
            } else {
                events.runNext();
            }
            for (SimulatedRun run; (run = workers.startNext()) != null; ) {
                begin(run, workers::release);
            }
            if (running > 0 && inVisibleWaits == running) {
                rescue();
            }
        }
        clock.now = time;
    }

    void submit(Work work, Request request, Consumer<Result> onEnd) {
        submit(new Job(work, request, null, onEnd));
    }

    private void submit(Job job) {
        try {
            job.work.view().get().execute(job);
        } catch (RejectedExecutionException e) {
            events.after(0, () -> job.onEnd.accept(Result.REFUSED));
            return;
        }
        // A task has no future here. One that has not started by its queue timeout never will.
        events.after(view.limits().queueTimeout(), () -> {
            if (job.startedAt == 0) {
                job.onEnd.accept(Result.EXPIRED);
            }
        });
    }

    private void begin(SimulatedRun run, Consumer<WorkerContext> release) {
        Job job = (Job) run.task().payload();
        Work work = job.work;
        job.startedAt = clock.now;
        job.request.started.add(job);
        running++;
        Runnable rest = () -> work.downstream().call(succeeded -> end(run, job, succeeded, release));
        if (work.children() == 0) {
            rest.run();
            return;
        }
        job.unfinishedChildren = work.children();
        int visible = job.isInVisibleWait() ? 1 : 0;
        inVisibleWaits += visible;
        Consumer<Result> onChildEnd = result -> {
            job.result = result == Result.SUCCEEDED ? job.result : result;
            if (--job.unfinishedChildren == 0) {
                inVisibleWaits -= visible;
                rest.run();
            }
        };
        run.act(() -> {
            for (int i = 0; i < work.children(); i++) {
                submit(new Job(work.child(), job.request, job, onChildEnd));
            }
        });
    }

    private void end(SimulatedRun run, Job job, boolean succeeded, Consumer<WorkerContext> release) {
        Result result = succeeded ? job.result : Result.FAILED;
        boolean goesOn = result == Result.SUCCEEDED && job.work.stage() != null;
        if (goesOn) {
            run.act(() -> submit(new Job(job.work.stage(), job.request, job.parent, job.onEnd)));
        }
        job.endedAt = clock.now;
        running--;
        run.finish(result == Result.SUCCEEDED);
        release.accept(run.worker());
        if (!goesOn) {
            job.onEnd.accept(result);
        }
    }

    private void rescue() {
        List<Task> awaited = new ArrayList<>();
        view.visitQueued(item -> !(item instanceof Task task
                && task.payload() instanceof Job job
                && job.parent != null
                && job.parent.isInVisibleWait()
                && awaited.add(task)));
        SimulatedRun run = awaited.isEmpty() ? null : workers.startRescued(awaited.get(0));
        if (run != null) {
            begin(run, workers::releaseRescuer);
            events.after(0, () -> {}); // The rescued task may wait in its turn.
        }
    }
}
