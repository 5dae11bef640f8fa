package dev.weir.internal.foreign;

import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.naming.TaskClass;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Chains;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.FutureKind;
import dev.weir.internal.task.Task;
import dev.weir.internal.util.Memory;
import dev.weir.internal.worker.Scope;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RunnableFuture;
import org.jspecify.annotations.Nullable;

/** All that the rest of Weir asks about futures that it did not make. The futures are found by {@link TaskClass#futureIn}. */
public final class Foreign {

    static {
        Memory.preload(NodeType.class, RejectionPath.class, RelayedFailures.class, CompletionServiceTask.class);
    }

    private Foreign() {}

    /** Why the JDK's futures cannot be found on this JVM, or null if they can. */
    public static @Nullable String problem() {
        return CompletionNodes.PROBLEM;
    }

    /**
     * The task for an action of {@code execute} that is this future, or wraps it.
     *
     * @param name the label that the view gives, if any
     * @param scope the group and priority that it gives
     * @param hasDeadline whether the pool gives its tasks a deadline
     */
    public static Task taskFor(
            Runnable action,
            Future<?> future,
            Dispatcher dispatcher,
            @Nullable Label name,
            Scope scope,
            boolean hasDeadline) {
        NodeType type = NodeType.of(future);
        if (type == null) {
            Task task = CompletionServiceTask.adopt(dispatcher, name, action, future);
            return task != null
                    ? task
                    : taskAround(
                            dispatcher,
                            dispatcher.pool().labelOf(action, name),
                            dispatcher.pool().propagation().captureForCallbacks(false),
                            action,
                            future);
        }
        CompletionFields fields = CompletionNodes.read(future);
        Label label = dispatcher.pool().labelOf(fields.function != null ? fields.function : action, name);
        Scope ofSources = JdkFutureScopes.of(fields.source).or(JdkFutureScopes.of(fields.secondSource));
        JdkFutureScopes.remember(fields.dependent, scope.or(ofSources));
        boolean unwrapped = action == future;
        Task task = unwrapped
                        && JdkTask.canTakeOut(
                                type,
                                fields,
                                hasDeadline,
                                dispatcher.pool().propagation().hasDecorators())
                ? new JdkTask(dispatcher, label, type, fields, ofSources)
                : new JdkStage(dispatcher, label, type, fields, ofSources, action, unwrapped);
        if (unwrapped && NodeType.wasFired(future)) {
            Chains.followIfLast(task, fields.source, fields.secondSource);
        }
        return task;
    }

    /** A task that runs the action, and then asks the future how that went. */
    public static Task taskAround(
            Dispatcher dispatcher, Label label, CapturedContext context, Runnable action, Future<?> future) {
        return new ForeignTask(dispatcher, label, context, action, future, FutureKind.IN_PAYLOAD_WITH_CALLBACKS);
    }

    /** The future on which somebody may be waiting for a task that came through {@code submit} or {@code schedule}. */
    public static @Nullable Future<?> callersFutureIn(Runnable task) {
        Future<?> future = TaskClass.futureIn(task);
        if (future == null || NodeType.of(future) == null) {
            return future;
        }
        // A node is itself a Future, but cancelling that one ends nothing.
        CompletableFuture<?> dependent = CompletionNodes.read(future).dependent;
        return dependent == null || JdkStage.isMinimal(dependent) ? null : dependent;
    }

    /** The future for {@code ExecutorCompletionService} to give its caller. {@code payload} is what that submitted. */
    public static <T extends @Nullable Object> RunnableFuture<T> newCompletionServiceTask(
            Callable<T> callable, Object payload) {
        return CompletionServiceTask.create(callable, payload);
    }

    /** Throws what a future has failed with, if it has. */
    public static void rethrowFailure(Future<?> future) throws Throwable {
        Futures.rethrowFailure(future);
    }

    /** Ends the future of a task with this cause, or cancels it if its type allows no more from outside. */
    public static void fail(Future<?> future, Throwable cause, Task task) {
        Futures.fail(future, cause, task);
    }

    /** Whether an exception that the pool throws now would reach nobody who can deal with the task's future. */
    public static boolean isRejectionLost() {
        return RejectionPath.isLost();
    }
}
