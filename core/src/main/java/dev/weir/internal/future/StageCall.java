package dev.weir.internal.future;

import dev.weir.internal.context.CapturedContext;
import dev.weir.internal.task.PoolServices;
import dev.weir.internal.task.Shape;
import dev.weir.internal.task.Task;
import dev.weir.internal.util.Failures;
import dev.weir.internal.worker.Awaitable.Needs;
import dev.weir.internal.worker.PendingStages;
import dev.weir.internal.worker.Scope;
import dev.weir.internal.worker.WorkerState;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * The part of a {@link Stage} that is the same wherever it runs: calling its function, ending its future, and being cancelled. One thread
 * at a time has it, and passes it on through a queue or an executor.
 *
 * <p>Offering its task races with cancelling. Each writes its own field and then reads the other's, so at least one of them stops the task.
 */
abstract class StageCall extends Dependent implements Origin {

    private static final byte WANTED = 0;
    private static final byte CANCEL = 1;
    private static final byte INTERRUPT = 2;

    final Shape shape;

    /** The pool whose decorators made the context. */
    final PoolServices pool;

    /** That of the code which declared the stage. */
    CapturedContext context = CapturedContext.EMPTY;

    /** Whether the thread that launches the stage is in that context already. */
    boolean threadHasContext;

    /**
     * The thread that is launching the stage, until that returns or ends the future. It fires the future's dependents afterwards. Only
     * compared with the current thread, so a stale read does no harm.
     */
    @Nullable
    Thread launcher;

    /** The source, then nothing, then any composed future. Each replaces the last, which lets a long chain be collected. */
    @Nullable
    CompletableFuture<?> awaited;

    private @Nullable Object function;

    // The inputs, as for Shape.call.
    private @Nullable Object value;
    private @Nullable Object other;

    private volatile @Nullable Task task;
    private volatile byte cancellation;

    StageCall(AwaitableFuture<?> future, PoolServices pool, Shape shape, Object function) {
        super(future);
        this.pool = pool;
        this.shape = shape;
        this.function = function;
    }

    /** What the user gave, which names the task. */
    final Object function() {
        return Objects.requireNonNull(function);
    }

    final void setInputs(@Nullable Object value, @Nullable Object other) {
        this.value = value;
        this.other = other;
    }

    final boolean isLauncher() {
        return Thread.currentThread().equals(launcher);
    }

    // Where it may run. Most decorators clear a thread instead of restoring it,
    // so they are entered only on a pool's thread that is in no others.

    /** {@code cleanThread} keeps the stage off any thread that is serving somebody else. */
    static boolean mayRunHere(boolean cleanThread) {
        return !cleanThread && !CapturedContext.isInsideDecorators();
    }

    /** Runs the work on this worker in a moment, or else on a callback thread. */
    final void runLater(PendingStages.Work work) {
        WorkerState worker = WorkerState.current();
        if (worker == null || !worker.pendingStages().offer(work, pool.callbacks())) {
            pool.callbacks().execute(() -> work.run(null));
        }
    }

    /** Runs work that enters the stage's context, unless this thread is in that already: here or later. */
    final void runWhereSafe(Runnable work) {
        if (threadHasContext) {
            work.run();
        } else if (mayRunHere(context.isDecorated())) {
            pool.propagation().runHidden(work);
        } else {
            runLater(successors -> work.run());
        }
    }

    final void runInContext(Runnable work) {
        try {
            context.run(work);
        } catch (Throwable fromPropagator) {
            finish(null, fromPropagator);
        }
    }

    // Running.

    final @Nullable Object call() throws Exception {
        return shape.call(function(), value, other);
    }

    /** Calls the function and ends the future, whose JDK-made dependents so see this context too. Returns what the function threw. */
    final @Nullable Throwable callAndFinish() {
        Object result = null;
        Throwable thrown = null;
        Scope outer = null;
        try {
            outer = context.scope().enter();
            result = call();
        } catch (Throwable e) {
            thrown = e;
        }
        try {
            Scope.leaveDeadline();
            finish(result, thrown);
        } finally {
            if (outer != null) {
                outer.enter();
            }
        }
        return thrown;
    }

    /** Whether this is only the source's failure, thrown again. */
    final boolean isPassedOn(Throwable thrown) {
        return shape.handlesFailure()
                && other instanceof Throwable input
                && Failures.unwrap(thrown).equals(Failures.unwrap(input));
    }

    /** Takes what the function returned or threw, or why it will not run. */
    final void finish(@Nullable Object result, @Nullable Throwable thrown) {
        try {
            if (shape == Shape.WHEN_COMPLETE && other instanceof Throwable input) {
                if (thrown != null && !isPassedOn(thrown)) {
                    input.addSuppressed(Failures.unwrap(thrown));
                }
                endFuture(null, input);
            } else if (thrown != null || !shape.composes()) {
                endFuture(result, thrown);
            } else if (awaitComposed((CompletableFuture<?>) Objects.requireNonNull(result))) {
                return;
            }
        } catch (RuntimeException | Error failure) {
            endFuture(null, failure);
        }
        ended();
    }

    /** Fails the future because an executor has refused the stage. */
    final void refused(Throwable reason) {
        endFuture(null, reason);
        ended();
    }

    private void ended() {
        if (isLauncher()) {
            launcher = null;
        } else {
            future.fireDependents();
        }
    }

    /** Returns false if it has ended the future, because the composed one was done. */
    private boolean awaitComposed(CompletableFuture<?> returned) {
        CompletableFuture<?> composed = readable(returned);
        awaited = composed;
        context = CapturedContext.EMPTY;
        function = null;
        setInputs(null, null);
        var relay = new Dependent(future) {
            @Override
            boolean fire(@Nullable Future<?> lastOf) {
                Throwable failure = failureOf(composed);
                endFuture(failure == null ? valueOf(composed) : null, failure);
                return true;
            }
        };
        return relay.await(composed) || !relay.fire(null);
    }

    // Cancelling.

    final void offer(TaskSink sink, Task own) {
        sink.offer(own);
        task = own;
        if (cancellation != WANTED) {
            own.tryCancel(cancellation == INTERRUPT);
        }
    }

    /** If not, whoever cancelled is ending the future, and the stage must not overtake that. */
    final boolean isWanted() {
        return cancellation == WANTED;
    }

    @Override
    public final boolean tryCancel(boolean interrupt) {
        cancellation = interrupt ? INTERRUPT : CANCEL;
        Task own = task;
        if (own != null) {
            own.tryCancel(interrupt);
        }
        return true;
    }

    /** Read without synchronization: a stale answer names something that is done, which makes no cycle. */
    @Override
    public Needs needs() {
        Task own = task;
        Object needed = own != null && (own.isWaiting() || own.worker() != null) ? own : awaited;
        return needed == null ? Needs.NOTHING : Needs.only(needed);
    }
}
