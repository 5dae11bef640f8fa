package dev.weir.internal.future;

import static java.util.Objects.requireNonNull;

import dev.weir.internal.task.Shape;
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

/** The future that users get. It puts a {@link Stage} behind every way to declare one. */
final class PoolFuture<T extends @Nullable Object> extends AwaitableFuture<T> {

    private static final @Nullable Executor INLINE = null;

    private final TaskSink sink;

    /** What a view gave this future's task, for its async stages. */
    private final Scope scope;

    PoolFuture(TaskSink sink, Scope scope) {
        super(sink.pool());
        this.sink = sink;
        this.scope = scope;
    }

    @Override
    public Executor defaultExecutor() {
        return sink;
    }

    /** The JDK calls this too, and completes what it gets in its own way. */
    @Override
    public <U extends @Nullable Object> PoolFuture<U> newIncompleteFuture() {
        var future = new PoolFuture<U>(sink, scope);
        future.switchToJdkStack();
        return future;
    }

    @Override
    public CompletableFuture<T> copy() {
        return thenApply(value -> value);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> thenApply(Function<? super T, ? extends U> fn) {
        return after(Shape.APPLY, fn, INLINE);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> thenApplyAsync(Function<? super T, ? extends U> fn) {
        return thenApplyAsync(fn, sink);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> thenApplyAsync(
            Function<? super T, ? extends U> fn, Executor executor) {
        return after(Shape.APPLY, fn, requireNonNull(executor));
    }

    @Override
    public CompletableFuture<@Nullable Void> thenAccept(Consumer<? super T> action) {
        return after(Shape.ACCEPT, action, INLINE);
    }

    @Override
    public CompletableFuture<@Nullable Void> thenAcceptAsync(Consumer<? super T> action) {
        return thenAcceptAsync(action, sink);
    }

    @Override
    public CompletableFuture<@Nullable Void> thenAcceptAsync(Consumer<? super T> action, Executor executor) {
        return after(Shape.ACCEPT, action, requireNonNull(executor));
    }

    @Override
    public CompletableFuture<@Nullable Void> thenRun(Runnable action) {
        return after(Shape.RUN, action, INLINE);
    }

    @Override
    public CompletableFuture<@Nullable Void> thenRunAsync(Runnable action) {
        return thenRunAsync(action, sink);
    }

    @Override
    public CompletableFuture<@Nullable Void> thenRunAsync(Runnable action, Executor executor) {
        return after(Shape.RUN, action, requireNonNull(executor));
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> thenCompose(
            Function<? super T, ? extends CompletionStage<U>> fn) {
        return after(Shape.COMPOSE, fn, INLINE);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> thenComposeAsync(
            Function<? super T, ? extends CompletionStage<U>> fn) {
        return thenComposeAsync(fn, sink);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> thenComposeAsync(
            Function<? super T, ? extends CompletionStage<U>> fn, Executor executor) {
        return after(Shape.COMPOSE, fn, requireNonNull(executor));
    }

    @Override
    public <U extends @Nullable Object, V extends @Nullable Object> CompletableFuture<V> thenCombine(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> fn) {
        return afterBoth(other, Shape.COMBINE, fn, INLINE);
    }

    @Override
    public <U extends @Nullable Object, V extends @Nullable Object> CompletableFuture<V> thenCombineAsync(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> fn) {
        return thenCombineAsync(other, fn, sink);
    }

    @Override
    public <U extends @Nullable Object, V extends @Nullable Object> CompletableFuture<V> thenCombineAsync(
            CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> fn, Executor executor) {
        return afterBoth(other, Shape.COMBINE, fn, requireNonNull(executor));
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<@Nullable Void> thenAcceptBoth(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
        return afterBoth(other, Shape.ACCEPT_BOTH, action, INLINE);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<@Nullable Void> thenAcceptBothAsync(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
        return thenAcceptBothAsync(other, action, sink);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<@Nullable Void> thenAcceptBothAsync(
            CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action, Executor executor) {
        return afterBoth(other, Shape.ACCEPT_BOTH, action, requireNonNull(executor));
    }

    @Override
    public CompletableFuture<@Nullable Void> runAfterBoth(CompletionStage<?> other, Runnable action) {
        return afterBoth(other, Shape.RUN, action, INLINE);
    }

    @Override
    public CompletableFuture<@Nullable Void> runAfterBothAsync(CompletionStage<?> other, Runnable action) {
        return runAfterBothAsync(other, action, sink);
    }

    @Override
    public CompletableFuture<@Nullable Void> runAfterBothAsync(
            CompletionStage<?> other, Runnable action, Executor executor) {
        return afterBoth(other, Shape.RUN, action, requireNonNull(executor));
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> applyToEither(
            CompletionStage<? extends T> other, Function<? super T, U> fn) {
        return afterEither(other, Shape.APPLY, fn, INLINE);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> applyToEitherAsync(
            CompletionStage<? extends T> other, Function<? super T, U> fn) {
        return applyToEitherAsync(other, fn, sink);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> applyToEitherAsync(
            CompletionStage<? extends T> other, Function<? super T, U> fn, Executor executor) {
        return afterEither(other, Shape.APPLY, fn, requireNonNull(executor));
    }

    @Override
    public CompletableFuture<@Nullable Void> acceptEither(
            CompletionStage<? extends T> other, Consumer<? super T> action) {
        return afterEither(other, Shape.ACCEPT, action, INLINE);
    }

    @Override
    public CompletableFuture<@Nullable Void> acceptEitherAsync(
            CompletionStage<? extends T> other, Consumer<? super T> action) {
        return acceptEitherAsync(other, action, sink);
    }

    @Override
    public CompletableFuture<@Nullable Void> acceptEitherAsync(
            CompletionStage<? extends T> other, Consumer<? super T> action, Executor executor) {
        return afterEither(other, Shape.ACCEPT, action, requireNonNull(executor));
    }

    @Override
    public CompletableFuture<@Nullable Void> runAfterEither(CompletionStage<?> other, Runnable action) {
        return afterEither(other, Shape.RUN, action, INLINE);
    }

    @Override
    public CompletableFuture<@Nullable Void> runAfterEitherAsync(CompletionStage<?> other, Runnable action) {
        return runAfterEitherAsync(other, action, sink);
    }

    @Override
    public CompletableFuture<@Nullable Void> runAfterEitherAsync(
            CompletionStage<?> other, Runnable action, Executor executor) {
        return afterEither(other, Shape.RUN, action, requireNonNull(executor));
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> handle(BiFunction<? super T, Throwable, ? extends U> fn) {
        return after(Shape.HANDLE, fn, INLINE);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> handleAsync(
            BiFunction<? super T, Throwable, ? extends U> fn) {
        return handleAsync(fn, sink);
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> handleAsync(
            BiFunction<? super T, Throwable, ? extends U> fn, Executor executor) {
        return after(Shape.HANDLE, fn, requireNonNull(executor));
    }

    @Override
    public CompletableFuture<T> whenComplete(BiConsumer<? super T, ? super Throwable> action) {
        return after(Shape.WHEN_COMPLETE, action, INLINE);
    }

    @Override
    public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> action) {
        return whenCompleteAsync(action, sink);
    }

    @Override
    public CompletableFuture<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> action, Executor executor) {
        return after(Shape.WHEN_COMPLETE, action, requireNonNull(executor));
    }

    @Override
    public CompletableFuture<T> exceptionally(Function<Throwable, ? extends T> fn) {
        return after(Shape.EXCEPTIONALLY, fn, INLINE);
    }

    @Override
    public CompletableFuture<T> exceptionallyAsync(Function<Throwable, ? extends T> fn) {
        return exceptionallyAsync(fn, sink);
    }

    @Override
    public CompletableFuture<T> exceptionallyAsync(Function<Throwable, ? extends T> fn, Executor executor) {
        return after(Shape.EXCEPTIONALLY, fn, requireNonNull(executor));
    }

    @Override
    public CompletableFuture<T> exceptionallyCompose(Function<Throwable, ? extends CompletionStage<T>> fn) {
        return after(Shape.EXCEPTIONALLY_COMPOSE, fn, INLINE);
    }

    @Override
    public CompletableFuture<T> exceptionallyComposeAsync(Function<Throwable, ? extends CompletionStage<T>> fn) {
        return exceptionallyComposeAsync(fn, sink);
    }

    @Override
    public CompletableFuture<T> exceptionallyComposeAsync(
            Function<Throwable, ? extends CompletionStage<T>> fn, Executor executor) {
        return after(Shape.EXCEPTIONALLY_COMPOSE, fn, requireNonNull(executor));
    }

    private <U extends @Nullable Object> CompletableFuture<U> after(
            Shape shape, Object function, @Nullable Executor executor) {
        boolean onlyACall = executor == null && scope.isNone() && !shape.handlesFailure() && !shape.composes();
        return onlyACall && isDone() && !isCompletedExceptionally()
                ? callNow(shape, requireNonNull(function, "function"))
                : declare(this, null, shape, function, executor);
    }

    /** The thread is in the stage's context and scope already, so there is nothing to make but the result. */
    private <U extends @Nullable Object> CompletableFuture<U> callNow(Shape shape, Object function) {
        var future = new PoolFuture<U>(sink, scope);
        try {
            future.beginAsDone(shape.call(function, Dependent.valueOf(this), null));
        } catch (Throwable thrown) {
            future.end(null, Failures.wrap(thrown));
        }
        return future;
    }

    private <U extends @Nullable Object> CompletableFuture<U> afterBoth(
            CompletionStage<?> other, Shape shape, Object function, @Nullable Executor executor) {
        return declare(this, Dependent.readable(other.toCompletableFuture()), shape, function, executor);
    }

    /** The JDK chooses between the sources, and takes its entry off the stack of the one that may never end. */
    @SuppressWarnings("unchecked") // Only its own function reads the value.
    private <U extends @Nullable Object> CompletableFuture<U> afterEither(
            CompletionStage<?> other, Shape shape, Object function, @Nullable Executor executor) {
        var second = (CompletableFuture<T>) other.toCompletableFuture();
        CompletableFuture<T> first = super.applyToEither(second, value -> value);
        if (first instanceof AwaitableFuture<T> ours) {
            ours.origin = () -> new Needs(List.of(this, second), true);
        }
        return declare(Dependent.readable(first), null, shape, function, executor);
    }

    private <U extends @Nullable Object> CompletableFuture<U> declare(
            CompletableFuture<?> source,
            @Nullable CompletableFuture<?> other,
            Shape shape,
            Object function,
            @Nullable Executor executor) {
        requireNonNull(function, "function");
        TaskSink target = Stage.poolBehind(executor);
        var future =
                new PoolFuture<U>(sink, target == null ? scope : target.scope().or(scope));
        new Stage(future, shape, function, executor, target).declare(source, other, scope);
        return future;
    }
}
