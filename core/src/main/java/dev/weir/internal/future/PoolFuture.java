package dev.weir.internal.future;

import static java.util.Objects.requireNonNull;

import dev.weir.internal.util.Failures;
import dev.weir.internal.worker.Awaitable.Needs;
import dev.weir.internal.worker.Scope;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The future that users get. It puts a {@link Stage} behind every way to declare one.
 *
 * <p>Each is the JDK's plain stage composed with a call of ours. So the JDK still decides when a stage is due and passes
 * failures down a chain without recursion, while the pool decides where it runs, and can log, cancel and fail it.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Every nested future is flattened.
final class PoolFuture<T extends @Nullable Object> extends AwaitableFuture<T> {

    private static final @Nullable Executor INLINE = null;

    private final TaskSink pool;

    /** What a view gave this future's task, for its async stages. Set before the future is handed to the user. */
    private Scope scope;

    PoolFuture(TaskSink pool, @Nullable Origin origin, Scope scope) {
        super(pool.pool(), origin);
        this.pool = pool;
        this.scope = scope;
    }

    @Override
    public Executor defaultExecutor() {
        return pool;
    }

    @Override
    public <U extends @Nullable Object> PoolFuture<U> newIncompleteFuture() {
        return new PoolFuture<>(pool, null, scope);
    }

    @Override
    public CompletableFuture<T> copy() {
        return thenApply(value -> value);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> thenApply(Function<? super T, ? extends U> fn) {
        return afterSuccess(fn, INLINE, fn);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> thenApplyAsync(Function<? super T, ? extends U> fn) {
        return thenApplyAsync(fn, pool);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> thenApplyAsync(
            Function<? super T, ? extends U> fn, Executor executor) {
        return afterSuccess(fn, requireNonNull(executor), fn);
    }

    @Override
    public CompletableFuture<@Nullable Void> thenAccept(Consumer<? super T> action) {
        return afterSuccess(action, INLINE, accepting(action));
    }

    @Override
    public CompletableFuture<@Nullable Void> thenAcceptAsync(Consumer<? super T> action) {
        return thenAcceptAsync(action, pool);
    }

    @Override
    public CompletableFuture<@Nullable Void> thenAcceptAsync(Consumer<? super T> action, Executor executor) {
        return afterSuccess(action, requireNonNull(executor), accepting(action));
    }

    @Override
    public CompletableFuture<@Nullable Void> thenRun(Runnable action) {
        return afterSuccess(action, INLINE, accepting(value -> action.run()));
    }

    @Override
    public CompletableFuture<@Nullable Void> thenRunAsync(Runnable action) {
        return thenRunAsync(action, pool);
    }

    @Override
    public CompletableFuture<@Nullable Void> thenRunAsync(Runnable action, Executor executor) {
        return afterSuccess(action, requireNonNull(executor), accepting(value -> action.run()));
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> thenCompose(
            Function<? super T, ? extends CompletionStage<U>> fn) {
        return composeAfterSuccess(fn, INLINE);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> thenComposeAsync(
            Function<? super T, ? extends CompletionStage<U>> fn) {
        return thenComposeAsync(fn, pool);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> thenComposeAsync(
            Function<? super T, ? extends CompletionStage<U>> fn, Executor executor) {
        return composeAfterSuccess(fn, requireNonNull(executor));
    }

    @Override
    public <U extends @Nullable Object, V extends @Nullable Object> CompletableFuture<V> thenCombine(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> fn) {
        return afterBoth(other, fn, INLINE, fn);
    }

    @Override
    public <U extends @Nullable Object, V extends @Nullable Object> CompletableFuture<V> thenCombineAsync(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> fn) {
        return thenCombineAsync(other, fn, pool);
    }

    @Override
    public <U extends @Nullable Object, V extends @Nullable Object> CompletableFuture<V> thenCombineAsync(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> fn, Executor executor) {
        return afterBoth(other, fn, requireNonNull(executor), fn);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<@Nullable Void> thenAcceptBoth(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
        return afterBoth(other, action, INLINE, acceptingBoth(action));
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<@Nullable Void> thenAcceptBothAsync(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
        return thenAcceptBothAsync(other, action, pool);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<@Nullable Void> thenAcceptBothAsync(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action, Executor executor) {
        return afterBoth(other, action, requireNonNull(executor), acceptingBoth(action));
    }

    @Override
    public CompletableFuture<@Nullable Void> runAfterBoth(CompletionStage<?> other, Runnable action) {
        return afterBoth(other, action, INLINE, acceptingBoth((a, b) -> action.run()));
    }

    @Override
    public CompletableFuture<@Nullable Void> runAfterBothAsync(CompletionStage<?> other, Runnable action) {
        return runAfterBothAsync(other, action, pool);
    }

    @Override
    public CompletableFuture<@Nullable Void> runAfterBothAsync(
            CompletionStage<?> other, Runnable action, Executor executor) {
        return afterBoth(other, action, requireNonNull(executor), acceptingBoth((a, b) -> action.run()));
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> applyToEither(
            CompletionStage<? extends T> other, Function<? super T, U> fn) {
        return afterEither(other, fn, INLINE, fn);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> applyToEitherAsync(
            CompletionStage<? extends T> other, Function<? super T, U> fn) {
        return applyToEitherAsync(other, fn, pool);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> applyToEitherAsync(
            CompletionStage<? extends T> other, Function<? super T, U> fn, Executor executor) {
        return afterEither(other, fn, requireNonNull(executor), fn);
    }

    @Override
    public CompletableFuture<@Nullable Void> acceptEither(
            CompletionStage<? extends T> other, Consumer<? super T> action) {
        return afterEither(other, action, INLINE, accepting(action));
    }

    @Override
    public CompletableFuture<@Nullable Void> acceptEitherAsync(
            CompletionStage<? extends T> other, Consumer<? super T> action) {
        return acceptEitherAsync(other, action, pool);
    }

    @Override
    public CompletableFuture<@Nullable Void> acceptEitherAsync(
            CompletionStage<? extends T> other, Consumer<? super T> action, Executor executor) {
        return afterEither(other, action, requireNonNull(executor), accepting(action));
    }

    @Override
    public CompletableFuture<@Nullable Void> runAfterEither(CompletionStage<?> other, Runnable action) {
        return afterEither(anyValue(other), action, INLINE, accepting(value -> action.run()));
    }

    @Override
    public CompletableFuture<@Nullable Void> runAfterEitherAsync(CompletionStage<?> other, Runnable action) {
        return runAfterEitherAsync(other, action, pool);
    }

    @Override
    public CompletableFuture<@Nullable Void> runAfterEitherAsync(
            CompletionStage<?> other, Runnable action, Executor executor) {
        return afterEither(anyValue(other), action, requireNonNull(executor), accepting(value -> action.run()));
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> handle(BiFunction<? super T, Throwable, ? extends U> fn) {
        return afterEnd(fn, INLINE);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> handleAsync(
            BiFunction<? super T, Throwable, ? extends U> fn) {
        return handleAsync(fn, pool);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> handleAsync(
            BiFunction<? super T, Throwable, ? extends U> fn, Executor executor) {
        return afterEnd(fn, requireNonNull(executor));
    }

    @Override
    public CompletableFuture<T> whenComplete(BiConsumer<? super T, ? super Throwable> action) {
        return observeEnd(action, INLINE);
    }

    @Override
    public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> action) {
        return whenCompleteAsync(action, pool);
    }

    @Override
    public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> action, Executor executor) {
        return observeEnd(action, requireNonNull(executor));
    }

    @Override
    public CompletableFuture<T> exceptionally(Function<Throwable, ? extends T> fn) {
        return afterFailure(fn, INLINE);
    }

    @Override
    public CompletableFuture<T> exceptionallyAsync(Function<Throwable, ? extends T> fn) {
        return exceptionallyAsync(fn, pool);
    }

    @Override
    public CompletableFuture<T> exceptionallyAsync(Function<Throwable, ? extends T> fn, Executor executor) {
        return afterFailure(fn, requireNonNull(executor));
    }

    @Override
    public CompletableFuture<T> exceptionallyCompose(Function<Throwable, ? extends CompletionStage<T>> fn) {
        return composeAfterFailure(fn, INLINE);
    }

    @Override
    public CompletableFuture<T> exceptionallyComposeAsync(Function<Throwable, ? extends CompletionStage<T>> fn) {
        return exceptionallyComposeAsync(fn, pool);
    }

    @Override
    public CompletableFuture<T> exceptionallyComposeAsync(
            Function<Throwable, ? extends CompletionStage<T>> fn, Executor executor) {
        return composeAfterFailure(fn, requireNonNull(executor));
    }

    // The kinds of stage. Where there are two functions, the first is the user's own, which names the task.

    private <U extends @Nullable Object> CompletableFuture<U> afterSuccess(
            Object named, @Nullable Executor executor, Function<? super T, ? extends U> fn) {
        var stage = new Stage(pool, scope, executor, named, source());
        return bind(stage, super.thenCompose(value -> stage.<U>launch(() -> fn.apply(value))));
    }

    private <U extends @Nullable Object> CompletableFuture<U> composeAfterSuccess(
            Function<? super T, ? extends CompletionStage<U>> fn, @Nullable Executor executor) {
        var stage = new Stage(pool, scope, executor, fn, source());
        return bind(
                stage, super.thenCompose(value -> Futures.flatten(stage.launch(() -> stage.follow(fn.apply(value))))));
    }

    private <U extends @Nullable Object, V extends @Nullable Object> CompletableFuture<V> afterBoth(
            CompletionStage<? extends U> other,
            Object named,
            @Nullable Executor executor,
            BiFunction<? super T, ? super U, ? extends V> fn) {
        var stage = new Stage(
                pool, scope, executor, named, isDone() ? Needs.only(other) : new Needs(List.of(this, other), false));
        return bind(stage, Futures.flatten(super.thenCombine(other, (a, b) -> stage.<V>launch(() -> fn.apply(a, b)))));
    }

    private <U extends @Nullable Object> CompletableFuture<U> afterEither(
            CompletionStage<? extends T> other, Object named, @Nullable Executor executor, Function<? super T, U> fn) {
        var stage = new Stage(
                pool, scope, executor, named, isDone() ? Needs.NOTHING : new Needs(List.of(this, other), true));
        return bind(stage, Futures.flatten(super.applyToEither(other, value -> stage.launch(() -> fn.apply(value)))));
    }

    private <U extends @Nullable Object> CompletableFuture<U> afterEnd(
            BiFunction<? super T, Throwable, ? extends U> fn, @Nullable Executor executor) {
        var stage = new Stage(pool, scope, executor, fn, source()).handlingFailure();
        return onEnd(stage, (value, failure) -> stage.<U>launchAfter(failure, () -> fn.apply(value, failure)));
    }

    private CompletableFuture<T> observeEnd(
            BiConsumer<? super T, ? super Throwable> action, @Nullable Executor executor) {
        var stage = new Stage(pool, scope, executor, action, source()).handlingFailure();
        return onEnd(
                stage,
                (value, failure) -> Futures.handle(
                        stage.launchAfter(
                                failure,
                                () -> PoolFuture.<T, Throwable>acceptingBoth(action)
                                        .apply(value, failure)),
                        (ignored, thrown) -> keep(value, failure, thrown)));
    }

    private CompletableFuture<T> afterFailure(Function<Throwable, ? extends T> fn, @Nullable Executor executor) {
        var stage = new Stage(pool, scope, executor, fn, source()).handlingFailure();
        return onEnd(
                stage,
                (value, failure) ->
                        failure == null ? stage.skip(value) : stage.<T>launchAfter(failure, () -> fn.apply(failure)));
    }

    private CompletableFuture<T> composeAfterFailure(
            Function<Throwable, ? extends CompletionStage<T>> fn, @Nullable Executor executor) {
        var stage = new Stage(pool, scope, executor, fn, source()).handlingFailure();
        return onEnd(
                stage,
                (value, failure) -> failure == null
                        ? stage.skip(value)
                        : Futures.flatten(stage.launchAfter(failure, () -> stage.follow(fn.apply(failure)))));
    }

    private <U extends @Nullable Object> CompletableFuture<U> onEnd(
            Stage stage, BiFunction<T, Throwable, CompletableFuture<U>> launch) {
        return bind(stage, Futures.flatten(super.handle(launch)));
    }

    private <U extends @Nullable Object> CompletableFuture<U> bind(Stage stage, CompletableFuture<U> dependent) {
        PoolFuture<U> future = own(dependent);
        stage.declared();
        stage.future = future;
        future.origin = stage;
        future.scope = stage.scopeForDependents();
        return future;
    }

    /** The JDK makes an either-stage from whichever source is done, and that need not be ours. */
    private <U extends @Nullable Object> PoolFuture<U> own(CompletableFuture<U> future) {
        if (future instanceof PoolFuture<U> ours) {
            return ours;
        }
        PoolFuture<T> start = newIncompleteFuture();
        start.settle(null);
        return own(start.composePlainly(ignored -> future));
    }

    /** A source that is done is left out, since a stage that never runs would keep it for ever. */
    private Object source() {
        return isDone() ? Needs.NOTHING : this;
    }

    /** For a source whose value nobody reads. */
    @SuppressWarnings("unchecked")
    private CompletionStage<T> anyValue(CompletionStage<?> other) {
        return (CompletionStage<T>) other;
    }

    private static <A extends @Nullable Object> Function<A, @Nullable Void> accepting(Consumer<? super A> action) {
        return value -> {
            action.accept(value);
            return null;
        };
    }

    private static <A extends @Nullable Object, B extends @Nullable Object>
            BiFunction<A, B, @Nullable Void> acceptingBoth(BiConsumer<? super A, ? super B> action) {
        return (a, b) -> {
            action.accept(a, b);
            return null;
        };
    }

    /** The result of {@code whenComplete}: the source's, unless only the action failed. */
    private T keep(T value, @Nullable Throwable failure, @Nullable Throwable thrown) {
        if (failure != null && thrown != null && !Failures.unwrap(thrown).equals(Failures.unwrap(failure))) {
            failure.addSuppressed(Failures.unwrap(thrown));
        }
        Throwable first = failure != null ? failure : thrown;
        if (first != null) {
            throw Failures.wrap(first);
        }
        return value;
    }
}
