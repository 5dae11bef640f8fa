package dev.weir.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ManagedExecutor;
import dev.weir.Outcome;
import dev.weir.PoolSetting;
import dev.weir.PoolSnapshot;
import dev.weir.SettingsBuilder;
import dev.weir.model.Step.Cancel;
import dev.weir.model.Step.Finish;
import dev.weir.model.Step.Resize;
import dev.weir.model.Step.Shutdown;
import dev.weir.model.Step.Submit;
import dev.weir.model.Step.Way;
import dev.weir.testing.Kind;
import dev.weir.testing.Pools;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;

/** Takes a real pool and the {@link Model} through the same steps, and compares them after each. */
final class Trial {

    private static final long MAX_WAIT = TimeUnit.SECONDS.toNanos(10);
    private static final Duration NO_TIME = Duration.ofNanos(1);

    private final Kind kind;
    private final Pools pools;
    private final ManagedExecutor pool;
    private final Model model;
    private final List<ControlledTask> controlledTasks = new ArrayList<>();

    private Trial(Kind kind, Resize first, Pools pools) {
        this.kind = kind;
        this.pools = pools;
        // Nothing frees a slot while the one submitter is blocked, so it need not wait long.
        this.pool =
                pools.pool(builder -> configure(kind.applyTo(builder), first).blockTimeout(NO_TIME));
        this.model = new Model(kind, first);
    }

    /** Returns how it all ended. */
    static View run(Kind kind, Resize first, List<Step> steps) throws InterruptedException {
        var pools = new Pools();
        pools.beforeEach(null);
        var trial = new Trial(kind, first, pools);
        try {
            for (Step step : steps) {
                trial.take(step);
            }
            trial.take(new Shutdown(false));
            while (!trial.model.running().isEmpty()) {
                trial.take(new Finish(0, false));
            }
            return trial.model.view();
        } finally {
            trial.controlledTasks.forEach(task -> task.finish(false));
            pools.afterEach(null);
        }
    }

    private void take(Step step) throws InterruptedException {
        if (step instanceof Submit submit) {
            var task = new ControlledTask();
            controlledTasks.add(task);
            Way way = submit.way() == Way.CALL && kind == Kind.WORK_STEALING ? Way.SUBMIT : submit.way();
            if (way == Way.CALL && !model.isFull()) {
                pool.reconfigure(builder -> builder.blockTimeout(Duration.ofHours(1)));
                task.submit(pool, way);
                pool.reconfigure(builder -> builder.blockTimeout(NO_TIME));
            } else {
                task.submit(pool, way);
            }
            model.submit(way);
        } else if (step instanceof Finish finish) {
            withOneOf(model.running(), finish.pick(), id -> {
                controlledTasks.get(id).finish(finish.throwing());
                model.finish(id, finish.throwing());
            });
        } else if (step instanceof Cancel cancel) {
            withOneOf(model.cancellable(), cancel.pick(), id -> {
                controlledTasks.get(id).cancel(pool, cancel.interrupt());
                model.cancel(id, cancel.interrupt());
            });
        } else if (step instanceof Resize resize) {
            Resize allowed = PoolSetting.MAX_SIZE.isLive(pool.settings().type())
                    ? resize
                    : new Resize(0, pool.settings().maxSize(), resize.capacity(), resize.policy());
            pool.reconfigure(builder -> configure(builder, allowed));
            model.resize(allowed);
        } else if (step.equals(new Shutdown(true))) {
            assertThat(pool.shutdownNow()).hasSize(model.shutdown(true));
        } else {
            pool.shutdown();
            model.shutdown(false);
        }
        awaitAgreement(step);
    }

    private static void withOneOf(List<Integer> ids, int pick, IntConsumer action) {
        if (!ids.isEmpty()) {
            action.accept(ids.get(pick % ids.size()));
        }
    }

    private <B extends SettingsBuilder<B>> B configure(B builder, Resize to) {
        if (kind.keepsThreads()) {
            builder.coreSize(to.core());
        }
        return builder.maxSize(to.max()).queueCapacity(to.capacity()).rejectionPolicy(to.policy());
    }

    /** Starts, interrupts, results and counts never go back, so a pool that overshoots is caught at the next step. */
    private void awaitAgreement(Step step) throws InterruptedException {
        long start = System.nanoTime();
        View actual = view();
        while (!actual.equals(model.view()) && System.nanoTime() - start < MAX_WAIT) {
            LockSupport.parkNanos(20_000);
            actual = view();
            model.allowEarlyThreads(actual.threads());
        }
        assertThat(actual).as("after %s", step).isEqualTo(model.view());
    }

    private View view() throws InterruptedException {
        List<View.OfTask> tasks = new ArrayList<>();
        for (ControlledTask task : controlledTasks) {
            tasks.add(task.view());
        }
        PoolSnapshot snapshot = pool.snapshot();
        Map<Outcome, Long> outcomes = new EnumMap<>(snapshot.tasks().outcomes());
        outcomes.values().removeIf(count -> count == 0);
        return new View(
                snapshot.state(),
                model.knowsThreads() ? snapshot.threads().size() : 0,
                snapshot.threads().active(),
                snapshot.queue().size(),
                snapshot.queue().remaining(),
                pool.toString().replaceFirst(".*(active \\d+, queued \\d+).*", "$1"),
                snapshot.tasks().submitted(),
                outcomes,
                snapshot.tasks().callerRuns(),
                pools.errors().size(),
                tasks);
    }
}
