package dev.weir.internal.pool;

import static java.util.Objects.requireNonNull;

import dev.weir.Diagnosis;
import dev.weir.FindingListener;
import dev.weir.ManagedExecutor;
import dev.weir.PoolSettings;
import dev.weir.PoolSnapshot;
import dev.weir.internal.engine.Admission;
import dev.weir.internal.engine.Engine;
import dev.weir.internal.future.Lane;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Route;
import dev.weir.internal.task.Task;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A pool, or a view of one with a task name or a key. The ways in are the {@link Lane}'s; the rest is here. */
sealed class Pool extends Lane permits ScheduledPool {

    final Assembly parts;
    private final Engine engine;
    private final Admission admission;
    private final boolean takesBare;

    Pool(Assembly parts, Route route, @Nullable Label taskName) {
        super(route, taskName);
        this.parts = parts;
        this.engine = parts.engine;
        this.admission = parts.admission;
        this.takesBare = route.isDirect() && engine.host().listeners().isEmpty();
    }

    @Override
    protected final void offer(Task task) {
        admission.offer(task);
    }

    @Override
    protected final boolean offerBare(Runnable action) {
        return takesBare && engine.tryAdmitBare(action);
    }

    @Override
    protected final Lane pool() {
        return parts.pool;
    }

    @Override
    public ManagedExecutor named(String taskName) {
        return new Pool(parts, route(), label(taskName));
    }

    final Label label(String taskName) {
        if (taskName.isBlank()) {
            throw new IllegalArgumentException("Pool '" + name() + "': a task's name must not be blank");
        }
        return host().statistics().label(taskName);
    }

    @Override
    public final ManagedExecutor serial(Object key) {
        return new Pool(parts, parts.lines.routeFor(requireNonNull(key, "key")), taskName());
    }

    @Override
    public final String name() {
        return host().name();
    }

    @Override
    public final PoolSettings settings() {
        return engine.tuning().settings();
    }

    @Override
    public final PoolSettings.Change reconfigure(Consumer<? super PoolSettings.Builder> changes) {
        return parts.reconfigure(changes);
    }

    @Override
    public final PoolSnapshot snapshot() {
        return parts.snapshot();
    }

    @Override
    public final Diagnosis diagnose() {
        return parts.doctor.diagnose();
    }

    @Override
    public final void addFindingListener(FindingListener listener) {
        parts.doctor.addListener(requireNonNull(listener, "listener"));
    }

    @Override
    public final boolean isQuiet() {
        return engine.vitals().isQuiet();
    }

    @Override
    public final void shutdown() {
        engine.runState().shutdown();
        parts.schedule.stopPeriodics();
    }

    @Override
    public final List<Runnable> shutdownNow() {
        engine.runState().shutdown();
        return engine.runState().stop();
    }

    @Override
    public final boolean isShutdown() {
        return engine.runState().isShutdown();
    }

    @Override
    public final boolean isTerminated() {
        return engine.runState().state() == PoolSnapshot.State.TERMINATED;
    }

    @Override
    public final boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return engine.runState().awaitTermination(timeout, requireNonNull(unit, "unit"));
    }

    @Override
    public final String toString() {
        return "Pool '" + name() + "' (" + engine.runState().state() + ", "
                + engine.vitals().read() + ")";
    }
}
