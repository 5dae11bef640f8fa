package dev.weir.internal;

import static java.util.Objects.requireNonNull;

import dev.weir.Diagnosis;
import dev.weir.Finding;
import dev.weir.FindingListener;
import dev.weir.ManagedExecutor;
import dev.weir.PoolSettings;
import dev.weir.PoolSnapshot;
import dev.weir.PoolType;
import dev.weir.Priority;
import dev.weir.RequestCall;
import dev.weir.ThrowingSupplier;
import dev.weir.internal.fair.SharingQueue;
import dev.weir.internal.future.AbstractManagedExecutor;
import dev.weir.internal.future.TaskSink;
import dev.weir.internal.kernel.Admission;
import dev.weir.internal.kernel.BareCalls;
import dev.weir.internal.kernel.Kernel;
import dev.weir.internal.kernel.PoolView;
import dev.weir.internal.log.MdcKeys;
import dev.weir.internal.schedule.EarlyWork;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Call;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.Task;
import dev.weir.internal.timeout.Cancellation;
import dev.weir.internal.worker.GroupKey;
import dev.weir.internal.worker.Scope;
import dev.weir.internal.worker.WorkerState;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A pool, or a view of one with a task name, a key, a group or a priority. The ways in are the {@link AbstractManagedExecutor}'s; the rest is here. */
class Pool extends AbstractManagedExecutor {

    final PoolParts parts;
    final Pool root;
    private final Kernel kernel;
    private final PoolView view;
    private final Admission admission;
    private final SharingQueue queue;
    private final Scope scope;
    private final boolean takesBare;

    /** With no {@code root}, this is the pool itself. */
    Pool(PoolParts parts, @Nullable Pool root, Dispatcher dispatcher, @Nullable Label taskName, Scope scope) {
        super(dispatcher, taskName);
        this.parts = parts;
        this.scope = scope;
        this.queue = parts.queue();
        this.root = root == null ? this : root;
        this.kernel = parts.kernel();
        this.view = kernel.view();
        this.admission = parts.admission();
        this.takesBare = dispatcher.isDirect()
                && scope.isNone()
                && view.pool().listeners().isEmpty();
    }

    @Override
    protected final void offer(Task task) {
        queue.classify(task, scope);
        admission.offer(task);
    }

    @Override
    protected final boolean offerBare(Runnable action) {
        return takesBare && !queue.isScheduled() && kernel.tryAdmitBare(action);
    }

    @Override
    protected final boolean startsTasksAtOnce() {
        return dispatcher().isDirect() && !queue.isScheduled() && view.isQueueBrief();
    }

    @Override
    protected final boolean hasDeadline() {
        return settings().deadline() != null;
    }

    @Override
    protected final TaskSink root() {
        return root;
    }

    @Override
    @SuppressWarnings({"unchecked", "NullAway"})
    public final <T extends @Nullable Object, E extends Throwable> T call(ThrowingSupplier<T, E> code) throws E {
        requireNonNull(code, "code");
        String noCalls = whyNoCalls();
        if (noCalls != null) {
            throw new UnsupportedOperationException("Pool '" + name() + "': " + noCalls);
        }
        if (WorkerState.isCurrentThreadWithin(pool().id())) {
            return code.get();
        }
        Label label = labelOf(code);
        Object result =
                takesBare && !(code instanceof RequestCall) ? parts.bareCalls().tryRun(code, label) : BareCalls.NOT_RUN;
        if (result != BareCalls.NOT_RUN) {
            return (T) result;
        }
        var call = new Call(parts.callers(), label, pool().propagation().captureForCall(), code);
        queue.classify(call, scope);
        Semaphore threads = code instanceof RequestCall request ? request.serverThreads() : null;
        return threads == null
                ? parts.callers().run(call)
                : parts.serverThreads().run(call, threads);
    }

    private @Nullable String whyNoCalls() {
        if (settings().type() == PoolType.WORK_STEALING) {
            return "a work-stealing pool cannot limit calls, because its threads run forked tasks without asking for a permit";
        }
        return dispatcher().isDirect()
                ? null
                : "a serial view cannot make calls, because its order is that of tasks which workers run one after the other";
    }

    @Override
    public ManagedExecutor named(String taskName) {
        return new Pool(parts, root, dispatcher(), label(taskName), scope);
    }

    final Label label(String taskName) {
        if (taskName.isBlank()) {
            throw new IllegalArgumentException("Pool '" + name() + "': a task's name must not be blank");
        }
        return pool().statistics().label(taskName);
    }

    @Override
    public final ManagedExecutor serial(Object key) {
        return new Pool(parts, root, parts.keyed().forKey(requireNonNull(key, "key")), taskName(), scope);
    }

    @Override
    public final ManagedExecutor group(Object key) {
        return sharing(new Scope(new GroupKey(requireNonNull(key, "key"), null), scope.priority(), 0));
    }

    @Override
    public final ManagedExecutor priority(Priority priority) {
        return sharing(new Scope(scope.group(), requireNonNull(priority, "priority"), 0));
    }

    private ManagedExecutor sharing(Scope next) {
        if (settings().type() == PoolType.WORK_STEALING) {
            throw new UnsupportedOperationException(
                    "Pool '" + name()
                            + "': a work-stealing pool cannot have groups or priorities, because its threads choose forked tasks by themselves");
        }
        return new Pool(parts, root, dispatcher(), taskName(), next);
    }

    @Override
    protected final Scope scope() {
        return scope;
    }

    @Override
    public final String name() {
        return pool().name();
    }

    @Override
    public final PoolSettings settings() {
        return view.limits().settings();
    }

    /** The user's function runs outside any lock, so it is tried again if another change got in first. */
    @Override
    public final PoolSettings.Change reconfigure(Consumer<? super PoolSettings.Builder> changes) {
        while (true) {
            PoolSettings before = settings();
            PoolSettings after = before.with(name(), changes);
            if (kernel.replaceSettings(before, after)) {
                return new PoolSettings.Change(before, after);
            }
        }
    }

    @Override
    public final PoolSnapshot snapshot() {
        return parts.snapshots().take();
    }

    @Override
    public final Diagnosis diagnose() {
        return parts.monitor()
                .diagnose(queue.heaviestGroups(), parts.adaptiveLimit().decisions());
    }

    @Override
    public final List<Finding.RunningTask> runningTasks(int limit, boolean withStacks) {
        return parts.monitor().runningTasks(limit, withStacks);
    }

    @Override
    public final boolean cancel(String taskId) {
        return new Cancellation(view).cancel(requireNonNull(taskId, "taskId"));
    }

    @Override
    public final void reportMdcKeys(List<String> keys) {
        pool().log().reportMdcKeys(new MdcKeys(List.copyOf(keys)));
    }

    @Override
    public final void addFindingListener(FindingListener listener) {
        parts.monitor().addListener(requireNonNull(listener, "listener"));
    }

    @Override
    public final boolean isQuiet() {
        return view.isQuiet();
    }

    @Override
    public final boolean isDrained() {
        return EarlyWork.isAbsent(view);
    }

    @Override
    public final void shutdown() {
        kernel.shutdown();
        parts.scheduler().stopPeriodics();
    }

    @Override
    public final List<Runnable> shutdownNow() {
        return kernel.shutdownNow();
    }

    @Override
    public final boolean isShutdown() {
        return view.isShutdown();
    }

    @Override
    public final boolean isTerminated() {
        return view.state() == PoolSnapshot.State.TERMINATED;
    }

    @Override
    public final boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return kernel.awaitTermination(timeout, requireNonNull(unit, "unit"));
    }

    @Override
    public final String toString() {
        return "Pool '" + name() + "' (" + view.state() + ", " + view.read() + ")";
    }
}
