package dev.weir.internal.foreign;

import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.FutureKind;
import dev.weir.internal.util.Failures;
import dev.weir.internal.worker.Awaitable;
import dev.weir.internal.worker.Scope;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The function of one of the JDK's nodes, taken out of it. The pool calls it and completes the future, so by then a failure is logged,
 * the slot is free and the deadline is left behind.
 */
final class JdkTask extends JdkFutureTask {

    // The inputs, as for Shape.call.
    private final @Nullable Object value;
    private final @Nullable Object other;

    /** Only if {@link #canTakeOut}. */
    JdkTask(Dispatcher dispatcher, Label label, NodeType type, CompletionFields fields, Scope ofSources) {
        super(dispatcher, label, type, Objects.requireNonNull(fields.function), fields.dependent, true, ofSources);
        this.value = fields.source == null ? null : fields.source.join();
        this.other = fields.secondSource == null ? null : fields.secondSource.join();
    }

    /**
     * A subclass of the future may override {@code complete}, which the JDK's node does not call. Only the node can pass on the results of
     * nested compose stages without recursion. And only the node fires its source's other stages, inside the decorators, as on Spring. So it
     * keeps those jobs unless it would fire its dependents under a deadline.
     */
    static boolean canTakeOut(NodeType type, CompletionFields fields, boolean hasDeadline, boolean decorated) {
        return type.shape() != null
                && (hasDeadline || !(type.composes() || (type.dependent() && decorated)))
                && fields.function != null
                && fields.dependent != null
                && fields.dependent.getClass() == CompletableFuture.class
                && (fields.source == null ? !type.dependent() : hasSucceeded(fields.source))
                && (fields.secondSource == null || hasSucceeded(fields.secondSource));
    }

    private static boolean hasSucceeded(CompletableFuture<?> source) {
        return (source.getClass() == CompletableFuture.class || source instanceof Awaitable)
                && source.isDone()
                && !source.isCompletedExceptionally();
    }

    @SuppressWarnings("unchecked")
    private CompletableFuture<@Nullable Object> result() {
        return (CompletableFuture<@Nullable Object>) Objects.requireNonNull(future);
    }

    @Override
    protected FutureKind futureKind() {
        return FutureKind.JDK_MADE;
    }

    @Override
    protected @Nullable Object compute(Object payload) throws Exception {
        return result().isDone() ? null : Objects.requireNonNull(type.shape()).call(payload, value, other);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    protected boolean succeed(@Nullable Object returned) {
        if (!type.composes() || !(returned instanceof CompletableFuture<?> composed)) {
            return result().complete(returned);
        }
        CompletableFuture.anyOf(composed, composed).handle((relayed, failure) -> {
            pool().runInPlace(failure == null ? () -> result().complete(relayed) : () -> fail(failure));
            return null;
        });
        return true;
    }

    @Override
    public boolean hasCallbacks() {
        return result().getNumberOfDependents() > (watched ? 1 : 0);
    }

    @Override
    protected void fail(Throwable thrown) {
        result().completeExceptionally(Failures.wrap(thrown));
    }

    @Override
    protected void abort(Throwable reason) {
        result().completeExceptionally(reason);
    }
}
