package dev.weir.internal.future;

import static java.util.Objects.requireNonNull;

import dev.weir.ManagedExecutor;
import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.context.Propagation;
import dev.weir.internal.foreign.Foreign;
import dev.weir.internal.naming.TaskClass;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Command;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.FutureKind;
import dev.weir.internal.task.Shape;
import dev.weir.internal.task.Task;
import dev.weir.internal.time.Clock;
import dev.weir.internal.util.Memory;
import dev.weir.internal.worker.Awaitable;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Every way in. Each makes the right kind of {@link Task}, with this view's dispatcher and name, and offers it. */
public abstract class AbstractManagedExecutor extends TaskSink implements ManagedExecutor {

    static {
        Memory.preload(
                Submitted.class,
                PoolFuture.class,
                AwaitableFuture.class,
                AsyncTask.class,
                Dependent.class,
                StageCall.class,
                Stage.class,
                Shape.class,
                FutureKind.class,
                Foreign.class,
                Awaitable.class);
    }

    private final Propagation propagation;

    protected AbstractManagedExecutor(Dispatcher dispatcher, @Nullable Label name) {
        super(dispatcher, name);
        this.propagation = dispatcher.pool().propagation();
    }

    /** Tries to queue the action with no task around it. Where this fails, the action is offered as a task. */
    protected abstract boolean offerBare(Runnable action);

    @Override
    public final void execute(Runnable action) {
        requireNonNull(action, "task");
        Future<?> future = TaskClass.futureIn(action);
        if (future != null) {
            executeFuture(action, future);
            return;
        }
        CapturedContext context = propagation.capture();
        if (context != CapturedContext.EMPTY || taskName() != null || !offerBare(action)) {
            offer(new Command(dispatcher(), labelOf(action), context, action));
        }
    }

    private void executeFuture(Runnable action, Future<?> future) {
        if (future instanceof StageHandoff stage) {
            stage.offerTo(this, action);
            return;
        }
        Task task = Foreign.taskFor(action, future, dispatcher(), taskName(), scope(), hasDeadline());
        offer(task);
        Runnable watcher = startsTasksAtOnce() ? null : task.watcher();
        if (watcher != null) {
            watcher.run();
        }
    }

    /** Only {@code ExecutorCompletionService} asks. */
    @Override
    protected final <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Callable<T> callable) {
        return Foreign.newCompletionServiceTask(callable, callable);
    }

    @Override
    protected final <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Runnable action, T result) {
        return Foreign.newCompletionServiceTask(Executors.callable(action, result), action);
    }

    @Override
    public final Future<?> submit(Runnable action) {
        return offered(prepare(action, action, false));
    }

    @Override
    public final <T extends @Nullable Object> Future<T> submit(Runnable action, T result) {
        return offered(prepare(action, Executors.callable(action, result), true));
    }

    @Override
    public final <T extends @Nullable Object> Future<T> submit(Callable<T> callable) {
        return offered(Submitted.of(this, callable));
    }

    private <T extends @Nullable Object> Submitted<T> prepare(Runnable action, Object payload, boolean callable) {
        Label label = labelOf(action);
        Future<?> inner = Foreign.callersFutureIn(action);
        return inner == null
                ? new Submitted<>(dispatcher(), label, propagation.capture(), payload, callable)
                : new SubmittedWrapper<>(
                        dispatcher(), label, propagation.captureForCallbacks(false), payload, callable, inner);
    }

    private <T extends @Nullable Object> Future<T> offered(Submitted<T> task) {
        offer(task);
        return task;
    }

    @Override
    public final <T extends @Nullable Object> CompletableFuture<T> supplyAsync(Supplier<T> supplier) {
        return async(supplier, Shape.SUPPLY);
    }

    @Override
    public final CompletableFuture<@Nullable Void> runAsync(Runnable action) {
        return async(action, Shape.RUN);
    }

    private <T extends @Nullable Object> CompletableFuture<T> async(Object payload, Shape shape) {
        var future = new PoolFuture<T>(root(), scope());
        offer(new AsyncTask(this, payload, shape, future));
        return future;
    }

    @Override
    public final CompletableFuture<@Nullable Void> all(Collection<? extends CompletableFuture<?>> futures) {
        return AllOf.of(root(), scope(), futures);
    }

    @Override
    public final <T extends @Nullable Object> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks)
            throws InterruptedException {
        return Invocations.all(this, tasks, Clock.NEVER);
    }

    @Override
    public final <T extends @Nullable Object> List<Future<T>> invokeAll(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit) throws InterruptedException {
        return Invocations.all(this, tasks, unit.toNanos(timeout));
    }

    @Override
    public final <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> tasks)
            throws InterruptedException, ExecutionException {
        return Invocations.any(this, tasks, Clock.NEVER).get();
    }

    @Override
    public final <T extends @Nullable Object> T invokeAny(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        return Invocations.any(this, tasks, unit.toNanos(timeout)).get(0, unit);
    }
}
