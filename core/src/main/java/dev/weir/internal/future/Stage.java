package dev.weir.internal.future;

import dev.weir.ForwardingExecutor;
import dev.weir.internal.task.Awaitable.Needs;
import dev.weir.internal.task.Context;
import dev.weir.internal.task.Failures;
import dev.weir.internal.task.Task;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A dependent stage from its declaration, where it takes its context, until its source completes. Then it either runs on
 * the spot or is launched as a task.
 *
 * <p>Launching races with giving up. Each writes its own field and then reads the other's, so at least one of them
 * stops the task.
 */
final class Stage implements Origin {

    private static final int WANTED = 0;
    private static final int CANCEL = 1;
    private static final int INTERRUPT = 2;

    private final Executor executor;
    private @Nullable Thread declarer = Thread.currentThread();
    private Context context;
    private @Nullable Object function;

    /**
     * The sources, then nothing, then a composed future. Each replaces the last, which lets a long chain be collected. It
     * is one future or else {@link Needs}, since most stages have one source and are never asked for it.
     */
    private Object awaited;

    private volatile @Nullable Task task;
    private volatile int givenUp;

    /** A stage that is never launched names its future's pool as the executor. */
    Stage(Lane pool, Executor executor, Object function, Object sources) {
        Executor target = Objects.requireNonNull(executor, "executor");
        while (target instanceof ForwardingExecutor adapter) {
            target = adapter.delegate();
        }
        this.executor = target;
        this.function = Objects.requireNonNull(function, "function");
        this.context = Context.capture((target instanceof Lane lane ? lane : pool).host());
        this.awaited = sources;
    }

    /** Runs the body on this thread. */
    <U extends @Nullable Object> U call(Supplier<U> body) {
        Context declared = takeContext();
        // Inside its own declaration the thread has the context already, and a decorator that clears up would wipe it.
        return Thread.currentThread().equals(declarer) ? body.get() : declared.call(body);
    }

    /** Lets go of what a stage that will never run would keep alive. */
    <U extends @Nullable Object> U skip(U value) {
        takeContext();
        return value;
    }

    void declared() {
        declarer = null;
    }

    /** Runs the body on the executor. If that refuses by throwing, the JDK fails the stage's future. */
    @SuppressWarnings("FutureReturnValueIgnored") // The nested future is flattened.
    <U extends @Nullable Object> CompletableFuture<U> launch(Supplier<U> body) {
        // Whoever gave up is ending the stage's future. One that never completes cannot overtake that.
        if (givenUp != WANTED) {
            return new CompletableFuture<>();
        }
        if (!(executor instanceof Lane lane)) {
            Context declared = takeContext();
            Supplier<CompletableFuture<U>> ifStillWanted = () -> givenUp == WANTED
                    ? CompletableFuture.completedFuture(declared.call(body))
                    : new CompletableFuture<>();
            return CompletableFuture.supplyAsync(ifStillWanted, executor).thenCompose(result -> result);
        }
        var label = lane.labelOf(Objects.requireNonNull(function));
        var launched = new AsyncTask<U>(lane, label, takeContext(), body, AsyncTask.Shape.STAGE);
        lane.offer(launched);
        task = launched;
        if (givenUp != WANTED) {
            launched.giveUp(givenUp == INTERRUPT);
        }
        return launched.future;
    }

    /** As {@link #launch}, for a body that is given its source's failure and may only throw it again. */
    @SuppressWarnings("unchecked")
    <U extends @Nullable Object> CompletableFuture<U> launchAfter(@Nullable Throwable input, Supplier<U> body) {
        if (input == null || !(executor instanceof Lane)) {
            return launch(body);
        }
        return (CompletableFuture<U>) this.<@Nullable Object>launch(() -> {
            try {
                return body.get();
            } catch (Throwable thrown) {
                if (Failures.unwrap(thrown).equals(Failures.unwrap(input))) {
                    return new AsyncTask.PassedOn(thrown);
                }
                throw thrown;
            }
        });
    }

    /** Notes the future that a compose stage goes on to wait for. */
    <U extends @Nullable Object> CompletionStage<U> follow(CompletionStage<U> composed) {
        awaited = Objects.requireNonNull(composed, "The function of a compose stage returned null");
        return composed;
    }

    private Context takeContext() {
        Context declared = context;
        context = Context.EMPTY;
        function = null;
        awaited = Needs.NOTHING;
        return declared;
    }

    @Override
    public boolean giveUp(boolean interrupt) {
        givenUp = interrupt ? INTERRUPT : CANCEL;
        Task launched = task;
        if (launched != null) {
            launched.giveUp(interrupt);
        }
        return true;
    }

    /** Read without synchronization: a stale answer names something that is done, which makes no cycle. */
    @Override
    public Needs needs() {
        Task launched = task;
        Object needed = launched != null && (launched.isWaiting() || launched.runner() != null) ? launched : awaited;
        return needed instanceof Needs needs ? needs : Needs.only(needed);
    }
}
