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
import dev.weir.internal.sizing.AdaptiveLimit;
import dev.weir.internal.task.SimulatedRun;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.SimulatedTimer;
import dev.weir.internal.time.TimerTask;
import dev.weir.internal.worker.WorkerState;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** One pool of a {@link Simulation}. This class acts out its {@link Job}s. */
public final class SimulatedPool {

    private static final String NAME = "simulated";
    private static final Object JDK_FUTURE = new CompletableFuture<>();

    static {
        ((Logger) LoggerFactory.getLogger("dev.weir.pool." + NAME)).setLevel(Level.OFF);
    }

    public final ManagedExecutor executor;

    final SimulatedTimer timer;

    private final Events events;
    private final PoolView view;
    private final SimulatedWorkers workers;
    private final AtomicInteger joining;
    private final AtomicInteger inJdkJoins = new AtomicInteger();
    private int running;

    SimulatedPool(Events events, Consumer<PoolBuilder> settings) {
        this.events = events;
        PoolBuilder builder = ManagedExecutor.builder(NAME).threadFactory(worker -> new Thread() {
            @Override
            public synchronized void start() {
                addWorker();
            }
        });
        settings.accept(builder);
        executor = builder.build();
        view = Internals.viewOf(executor);
        joining = view.pool().statistics().joining();
        workers = new SimulatedWorkers(Internals.kernelOf(executor));
        timer = new SimulatedTimer(workers.timer(), this::prepareFor);
    }

    /** Returns whether the task runs. One thread stands for all workers, so only sizing, which asks if any is in a join, is shown one. */
    private boolean prepareFor(TimerTask task) {
        LockSupport.setCurrentBlocker(task instanceof AdaptiveLimit && inJdkJoins.get() > 0 ? JDK_FUTURE : this);
        return !(task instanceof HealthMonitor || task instanceof DeadlockDetector);
    }

    private void addWorker() {
        workers.add();
    }

    /** The thread limit now. */
    public int limit() {
        return view.limits().threads();
    }

    /** Starts whatever can start. */
    void dispatch() {
        for (SimulatedRun run; (run = workers.startNext()) != null; ) {
            begin(run, workers::release);
        }
        if (running > 0 && joining.get() == running) {
            rescue();
        }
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

    private void begin(SimulatedRun run, Consumer<WorkerState> release) {
        Job job = (Job) run.task().payload();
        Work work = job.work;
        job.startedAt = events.now();
        job.request.started.add(job);
        running++;
        Runnable rest = () -> work.downstream().call(succeeded -> end(run, job, succeeded, release));
        if (work.children() == 0) {
            rest.run();
            return;
        }
        job.unfinishedChildren = work.children();
        AtomicInteger waiting = job.isInVisibleWait() ? joining : inJdkJoins;
        waiting.incrementAndGet();
        Consumer<Result> onChildEnd = result -> {
            job.result = result == Result.SUCCEEDED ? job.result : result;
            if (--job.unfinishedChildren == 0) {
                waiting.decrementAndGet();
                rest.run();
            }
        };
        run.act(() -> {
            for (int i = 0; i < work.children(); i++) {
                submit(new Job(work.child(), job.request, job, onChildEnd));
            }
        });
    }

    private void end(SimulatedRun run, Job job, boolean succeeded, Consumer<WorkerState> release) {
        Result result = succeeded ? job.result : Result.FAILED;
        boolean goesOn = result == Result.SUCCEEDED && job.work.stage() != null;
        if (goesOn) {
            run.act(() -> submit(new Job(job.work.stage(), job.request, job.parent, job.onEnd)));
        }
        job.endedAt = events.now();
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
