package dev.weir.internal.future;

import dev.weir.ForwardingExecutor;
import dev.weir.internal.context.Context;
import dev.weir.internal.task.PoolContext;
import dev.weir.internal.time.Clock;
import dev.weir.internal.worker.Awaitable.Needs;
import dev.weir.internal.worker.Scope;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A dependent stage from its declaration, where it takes its context, until its source completes. Then it becomes a
 * {@link StageCall}, which runs inline or as a task.
 */
final class Stage extends StageControl {

    private final TaskSink pool;
    private final Scope sourceScope;
    private final @Nullable Executor executor;

    /** The pool that the executor is or forwards to, if that is known. */
    private final @Nullable TaskSink target;

    private @Nullable Thread declarer = Thread.currentThread();
    private Context context;
    private @Nullable Object function;

    /**
     * The sources, then nothing, then a composed future. Each replaces the last, which lets a long chain be collected. It
     * is one future or else {@link Needs}, since most stages have one source and are never asked for it.
     */
    private Object awaited;

    /** With no executor the stage is inline. {@code sources} is {@link Needs#NOTHING} if it is due already. */
    Stage(TaskSink pool, Scope sourceScope, @Nullable Executor executor, Object function, Object sources) {
        this.pool = pool;
        this.sourceScope = sourceScope;
        this.executor = executor;
        this.function = Objects.requireNonNull(function, "function");
        this.awaited = sources;
        Executor behind = executor;
        while (behind instanceof ForwardingExecutor adapter) {
            behind = adapter.delegate();
        }
        this.target = behind instanceof TaskSink sink ? sink : null;
        if (target != null) {
            context = target.pool().propagation().captureForAsyncStage(false);
        } else {
            context = sources == Needs.NOTHING
                    ? Context.EMPTY.inheriting(Scope.current())
                    : pool.pool().propagation().captureForStage();
        }
        context = context.inheriting(sourceScope);
    }

    /** For a stage whose function is also called if the source fails. */
    Stage handlingFailure() {
        handlesFailure = true;
        context = context.withDeadline(Clock.NEVER);
        return this;
    }

    Scope scopeForDependents() {
        return target == null ? sourceScope : target.scope().or(sourceScope);
    }

    void declared() {
        declarer = null;
    }

    /** Runs the body where it belongs. If an executor refuses by throwing, the JDK fails the stage's future. */
    <U extends @Nullable Object> CompletableFuture<U> launch(Supplier<U> body) {
        return launchAfter(null, body);
    }

    /** As {@link #launch}, for a body that is given its source's failure. */
    @SuppressWarnings("FutureReturnValueIgnored") // The nested future is flattened.
    <U extends @Nullable Object> CompletableFuture<U> launchAfter(@Nullable Throwable input, Supplier<U> body) {
        Object named = Objects.requireNonNull(function);
        Context declared = release();
        if (!isWanted()) {
            return new CompletableFuture<>(); // Whoever cancelled is ending the stage's future, and this cannot
            // overtake that.
        }
        boolean declaring = Thread.currentThread().equals(declarer);
        if (executor != null && target == null) {
            // Another library's executor may capture what its caller has, so it is called in the declarer's context.
            StageCall<CompletableFuture<U>> sending =
                    newCall(declared, named, () -> send(named, body, input), null, declaring);
            sending.runInline(true);
            return Futures.flatten(sending.result());
        }
        StageCall<U> call = newCall(declared, named, body, input, declaring);
        if (executor == null) {
            call.runInline(false);
        } else if (executor instanceof TaskSink sink) {
            offer(sink, new StageTask<>(sink, call));
        } else {
            StageHandoff.send(call, executor);
        }
        return call.result();
    }

    private <U extends @Nullable Object> CompletableFuture<U> send(
            Object named, Supplier<U> body, @Nullable Throwable input) {
        StageCall<U> call = newCall(pool.pool().propagation().captureForAsyncStage(false), named, body, input, true);
        StageHandoff.send(call, Objects.requireNonNull(executor));
        return call.result();
    }

    private <U extends @Nullable Object> StageCall<U> newCall(
            Context own, Object named, Supplier<U> body, @Nullable Throwable input, boolean threadHasContext) {
        PoolContext owner = (target != null ? target : pool).pool();
        return new StageCall<>(
                this, owner, own, named, body, input, threadHasContext, new AwaitableFuture<>(owner, null));
    }

    /** Passes a value on for a stage that will never run. */
    <U extends @Nullable Object> CompletableFuture<U> skip(U value) {
        release();
        return CompletableFuture.completedFuture(value);
    }

    /** Notes the future that a compose stage goes on to wait for. */
    <U extends @Nullable Object> CompletionStage<U> follow(CompletionStage<U> composed) {
        awaited = Objects.requireNonNull(composed, "The function of a compose stage returned null");
        return composed;
    }

    /** Lets go of what the declaration holds. The source's waiters go first, since this stage may block. */
    private Context release() {
        if (awaited instanceof AwaitableFuture<?> source) {
            source.releaseWaiters();
        }
        Context declared = context;
        context = Context.EMPTY;
        function = null;
        awaited = Needs.NOTHING;
        return declared;
    }

    /** Read without synchronization: a stale answer names something that is done, which makes no cycle. */
    @Override
    public Needs needs() {
        Object needed = Objects.requireNonNullElse(unfinishedTask(), awaited);
        return needed instanceof Needs needs ? needs : Needs.only(needed);
    }
}
