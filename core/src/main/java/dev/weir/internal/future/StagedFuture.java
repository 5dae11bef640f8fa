package dev.weir.internal.future;

import dev.weir.internal.task.Awaitable.Needs;
import dev.weir.internal.task.Failures;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts a {@link Stage} behind every way to declare one.
 *
 * <p>An async stage is the JDK's plain stage composed with a task of ours. So the JDK still decides when a stage is due
 * and passes failures down a chain without recursion, while the pool sees a task that it can log, cancel and fail.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Every nested future is flattened.
abstract sealed class StagedFuture<T extends @Nullable Object> extends CompletableFuture<T> permits PoolFuture {

    final Lane pool;

    StagedFuture(Lane pool) {
        this.pool = pool;
    }

    @Override
    public Executor defaultExecutor() {
        return pool;
    }

    @Override
    public <U extends @Nullable Object> PoolFuture<U> newIncompleteFuture() {
        return new PoolFuture<>(pool, null);
    }

    @Override
    public CompletableFuture<T> copy() {
        return thenApply(value -> value);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> thenApply(Function<? super T, ? extends U> fn) {
        var stage = new Stage(pool, pool, fn, source());
        return bind(stage, super.thenApply(value -> stage.call(() -> fn.apply(value))));
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> thenApplyAsync(Function<? super T, ? extends U> fn) {
        return thenApplyAsync(fn, pool);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> thenApplyAsync(
            Function<? super T, ? extends U> fn, Executor executor) {
        var stage = new Stage(pool, executor, fn, source());
        return bind(stage, super.thenCompose(value -> stage.<U>launch(() -> fn.apply(value))));
    }

    @Override
    public CompletableFuture<@Nullable Void> thenAccept(Consumer<? super T> action) {
        var stage = new Stage(pool, pool, action, source());
        return bind(stage, super.thenApply(value -> stage.call(done(() -> action.accept(value)))));
    }

    @Override
    public CompletableFuture<@Nullable Void> thenAcceptAsync(Consumer<? super T> action) {
        return thenAcceptAsync(action, pool);
    }

    @Override
    public CompletableFuture<@Nullable Void> thenAcceptAsync(Consumer<? super T> action, Executor executor) {
        var stage = new Stage(pool, executor, action, source());
        return bind(stage, super.thenCompose(value -> stage.launch(done(() -> action.accept(value)))));
    }

    @Override
    public CompletableFuture<@Nullable Void> thenRun(Runnable action) {
        var stage = new Stage(pool, pool, action, source());
        return bind(stage, super.thenApply(value -> stage.call(done(action))));
    }

    @Override
    public CompletableFuture<@Nullable Void> thenRunAsync(Runnable action) {
        return thenRunAsync(action, pool);
    }

    @Override
    public CompletableFuture<@Nullable Void> thenRunAsync(Runnable action, Executor executor) {
        var stage = new Stage(pool, executor, action, source());
        return bind(stage, super.thenCompose(value -> stage.launch(done(action))));
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> thenCompose(
            Function<? super T, ? extends CompletionStage<U>> fn) {
        var stage = new Stage(pool, pool, fn, source());
        return bind(stage, super.thenCompose(value -> stage.call(() -> stage.follow(fn.apply(value)))));
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> thenComposeAsync(
            Function<? super T, ? extends CompletionStage<U>> fn) {
        return thenComposeAsync(fn, pool);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> thenComposeAsync(
            Function<? super T, ? extends CompletionStage<U>> fn, Executor executor) {
        var stage = new Stage(pool, executor, fn, source());
        return bind(stage, flatten(super.thenCompose(value -> stage.launch(() -> stage.follow(fn.apply(value))))));
    }

    @Override
    public <U extends @Nullable Object, V extends @Nullable Object> CompletableFuture<V> thenCombine(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> fn) {
        var stage = new Stage(pool, pool, fn, both(other));
        return bind(stage, super.thenCombine(other, (a, b) -> stage.call(() -> fn.apply(a, b))));
    }

    @Override
    public <U extends @Nullable Object, V extends @Nullable Object> CompletableFuture<V> thenCombineAsync(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> fn) {
        return thenCombineAsync(other, fn, pool);
    }

    @Override
    public <U extends @Nullable Object, V extends @Nullable Object> CompletableFuture<V> thenCombineAsync(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> fn, Executor executor) {
        var stage = new Stage(pool, executor, fn, both(other));
        return bind(stage, flatten(super.thenCombine(other, (a, b) -> stage.<V>launch(() -> fn.apply(a, b)))));
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<@Nullable Void> thenAcceptBoth(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
        var stage = new Stage(pool, pool, action, both(other));
        return bind(stage, super.thenCombine(other, (a, b) -> stage.call(done(() -> action.accept(a, b)))));
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<@Nullable Void> thenAcceptBothAsync(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
        return thenAcceptBothAsync(other, action, pool);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<@Nullable Void> thenAcceptBothAsync(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action, Executor executor) {
        var stage = new Stage(pool, executor, action, both(other));
        return bind(stage, flatten(super.thenCombine(other, (a, b) -> stage.launch(done(() -> action.accept(a, b))))));
    }

    @Override
    public CompletableFuture<@Nullable Void> runAfterBoth(CompletionStage<?> other, Runnable action) {
        var stage = new Stage(pool, pool, action, both(other));
        return bind(stage, super.thenCombine(other, (a, b) -> stage.call(done(action))));
    }

    @Override
    public CompletableFuture<@Nullable Void> runAfterBothAsync(CompletionStage<?> other, Runnable action) {
        return runAfterBothAsync(other, action, pool);
    }

    @Override
    public CompletableFuture<@Nullable Void> runAfterBothAsync(
            CompletionStage<?> other, Runnable action, Executor executor) {
        var stage = new Stage(pool, executor, action, both(other));
        return bind(stage, flatten(super.thenCombine(other, (a, b) -> stage.launch(done(action)))));
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> applyToEither(
            CompletionStage<? extends T> other, Function<? super T, U> fn) {
        var stage = new Stage(pool, pool, fn, either(other));
        return bind(stage, super.applyToEither(other, value -> stage.call(() -> fn.apply(value))));
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> applyToEitherAsync(
            CompletionStage<? extends T> other, Function<? super T, U> fn) {
        return applyToEitherAsync(other, fn, pool);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> applyToEitherAsync(
            CompletionStage<? extends T> other, Function<? super T, U> fn, Executor executor) {
        var stage = new Stage(pool, executor, fn, either(other));
        return bind(stage, flatten(super.applyToEither(other, value -> stage.launch(() -> fn.apply(value)))));
    }

    @Override
    public CompletableFuture<@Nullable Void> acceptEither(
            CompletionStage<? extends T> other, Consumer<? super T> action) {
        var stage = new Stage(pool, pool, action, either(other));
        return bind(stage, super.applyToEither(other, value -> stage.call(done(() -> action.accept(value)))));
    }

    @Override
    public CompletableFuture<@Nullable Void> acceptEitherAsync(
            CompletionStage<? extends T> other, Consumer<? super T> action) {
        return acceptEitherAsync(other, action, pool);
    }

    @Override
    public CompletableFuture<@Nullable Void> acceptEitherAsync(
            CompletionStage<? extends T> other, Consumer<? super T> action, Executor executor) {
        var stage = new Stage(pool, executor, action, either(other));
        return bind(
                stage, flatten(super.applyToEither(other, value -> stage.launch(done(() -> action.accept(value))))));
    }

    @Override
    public CompletableFuture<@Nullable Void> runAfterEither(CompletionStage<?> other, Runnable action) {
        var stage = new Stage(pool, pool, action, either(other));
        return bind(stage, super.runAfterEither(other, () -> stage.call(done(action))));
    }

    @Override
    public CompletableFuture<@Nullable Void> runAfterEitherAsync(CompletionStage<?> other, Runnable action) {
        return runAfterEitherAsync(other, action, pool);
    }

    @Override
    public CompletableFuture<@Nullable Void> runAfterEitherAsync(
            CompletionStage<?> other, Runnable action, Executor executor) {
        var stage = new Stage(pool, executor, action, either(other));
        return bind(
                stage,
                own(super.runAfterEither(other, () -> {})).composePlainly(ignored -> stage.launch(done(action))));
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> handle(BiFunction<? super T, Throwable, ? extends U> fn) {
        var stage = new Stage(pool, pool, fn, source());
        return bind(stage, super.handle((value, failure) -> stage.call(() -> fn.apply(value, failure))));
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> handleAsync(
            BiFunction<? super T, Throwable, ? extends U> fn) {
        return handleAsync(fn, pool);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> handleAsync(
            BiFunction<? super T, Throwable, ? extends U> fn, Executor executor) {
        var stage = new Stage(pool, executor, fn, source());
        return bind(
                stage,
                flatten(super.handle(
                        (value, failure) -> stage.<U>launchAfter(failure, () -> fn.apply(value, failure)))));
    }

    @Override
    public CompletableFuture<T> whenComplete(BiConsumer<? super T, ? super Throwable> action) {
        var stage = new Stage(pool, pool, action, source());
        return bind(
                stage, super.whenComplete((value, failure) -> stage.call(done(() -> action.accept(value, failure)))));
    }

    @Override
    public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> action) {
        return whenCompleteAsync(action, pool);
    }

    @Override
    public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> action, Executor executor) {
        var stage = new Stage(pool, executor, action, source());
        return bind(
                stage,
                flatten(super.handle((value, failure) -> own(stage.launchAfter(
                                failure, done(() -> action.accept(value, failure))))
                        .handlePlainly((ignored, thrown) -> keep(value, failure, thrown)))));
    }

    @Override
    public CompletableFuture<T> exceptionally(Function<Throwable, ? extends T> fn) {
        var stage = new Stage(pool, pool, fn, source());
        return bind(
                stage,
                super.handle(
                        (value, failure) -> failure == null ? stage.skip(value) : stage.call(() -> fn.apply(failure))));
    }

    @Override
    public CompletableFuture<T> exceptionallyAsync(Function<Throwable, ? extends T> fn) {
        return exceptionallyAsync(fn, pool);
    }

    @Override
    public CompletableFuture<T> exceptionallyAsync(Function<Throwable, ? extends T> fn, Executor executor) {
        var stage = new Stage(pool, executor, fn, source());
        return bind(
                stage, super.exceptionallyCompose(failure -> stage.<T>launchAfter(failure, () -> fn.apply(failure))));
    }

    @Override
    public CompletableFuture<T> exceptionallyCompose(Function<Throwable, ? extends CompletionStage<T>> fn) {
        var stage = new Stage(pool, pool, fn, source());
        return bind(stage, super.exceptionallyCompose(failure -> stage.call(() -> stage.follow(fn.apply(failure)))));
    }

    @Override
    public CompletableFuture<T> exceptionallyComposeAsync(Function<Throwable, ? extends CompletionStage<T>> fn) {
        return exceptionallyComposeAsync(fn, pool);
    }

    @Override
    public CompletableFuture<T> exceptionallyComposeAsync(
            Function<Throwable, ? extends CompletionStage<T>> fn, Executor executor) {
        var stage = new Stage(pool, executor, fn, source());
        return bind(
                stage,
                super.exceptionallyCompose(
                        failure -> flatten(stage.launchAfter(failure, () -> stage.follow(fn.apply(failure))))));
    }

    /** The JDK's own {@code handle}, for callbacks of ours, which need no context. */
    final <U extends @Nullable Object> CompletableFuture<U> handlePlainly(BiFunction<T, @Nullable Throwable, U> fn) {
        return super.handle(fn);
    }

    final <U extends @Nullable Object> CompletableFuture<U> composePlainly(Function<T, CompletionStage<U>> fn) {
        return super.thenCompose(fn);
    }

    private <U extends @Nullable Object> CompletableFuture<U> flatten(
            CompletableFuture<? extends CompletionStage<U>> nested) {
        return own(nested).composePlainly(inner -> inner);
    }

    private <U extends @Nullable Object> CompletableFuture<U> bind(Stage stage, CompletableFuture<U> dependent) {
        PoolFuture<U> future = own(dependent);
        stage.declared();
        future.origin = stage;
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

    private Needs both(CompletionStage<?> other) {
        return isDone() ? Needs.only(other) : new Needs(List.of(this, other), false);
    }

    private Needs either(CompletionStage<?> other) {
        return isDone() ? Needs.NOTHING : new Needs(List.of(this, other), true);
    }

    private static Supplier<@Nullable Void> done(Runnable action) {
        return () -> {
            action.run();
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
