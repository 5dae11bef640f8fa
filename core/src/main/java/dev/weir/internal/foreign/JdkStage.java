package dev.weir.internal.foreign;

import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.task.FutureKind;
import dev.weir.internal.util.Failures;
import dev.weir.internal.worker.Scope;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of the JDK's {@link CompletionNodes} that the pool has to run whole: one inside a wrapper, or one that is no {@link JdkTask}.
 * It catches its own exception and completes its own future, so the outcome is read from that future afterwards.
 */
final class JdkStage extends JdkFutureTask {

    private static final Class<?> MINIMAL =
            CompletableFuture.completedStage(null).getClass();

    private final @Nullable CompletableFuture<?> source;
    private final @Nullable CompletableFuture<?> secondSource;

    JdkStage(
            Dispatcher dispatcher,
            Label label,
            NodeType type,
            CompletionFields fields,
            Scope ofSources,
            Runnable action,
            boolean unwrapped) {
        super(dispatcher, label, type, action, fields.dependent, unwrapped, ofSources);
        this.source = fields.source;
        this.secondSource = fields.secondSource;
    }

    @Override
    protected @Nullable Object compute(Object payload) throws Throwable {
        Throwable input = source == null ? null : failureOf(source);
        int suppressed = input == null ? 0 : input.getSuppressed().length;
        ((Runnable) payload).run();

        Throwable failure = future == null ? null : failureOf(future);
        if (failure == null) {
            return null;
        }
        if (!(failure instanceof CompletionException)) {
            throw new CancellationException(); // The JDK wraps what a stage throws, so this came from outside.
        }
        if (!isFromASource(failure) && !(type.composes() && RelayedFailures.isRelayed(failure, type))) {
            throw failure;
        }
        // This is where the JDK puts the exception of a whenComplete action whose source had failed.
        if (input != null && input.getSuppressed().length > suppressed) {
            throw input.getSuppressed()[suppressed];
        }
        return null;
    }

    private boolean isFromASource(Throwable failure) {
        return Stream.of(source, secondSource)
                .filter(Objects::nonNull)
                .map(JdkStage::failureOf)
                .anyMatch(theirs -> theirs != null && Failures.unwrap(theirs).equals(Failures.unwrap(failure)));
    }

    /** The exception as the future holds it. */
    private static @Nullable Throwable failureOf(CompletableFuture<?> stage) {
        CompletableFuture<?> readable = stage.toCompletableFuture();
        if (!readable.isCompletedExceptionally()) {
            return null;
        }
        return readable.handle((value, failure) -> failure).join();
    }

    /** The node may never have been run, if a wrapper or a context propagator threw. */
    @Override
    protected void fail(Throwable thrown) {
        if (future != null && isDroppable() && !future.isDone()) {
            future.completeExceptionally(thrown);
        }
    }

    @Override
    protected void abort(Throwable reason) {
        fail(reason);
    }

    @Override
    protected FutureKind futureKind() {
        return FutureKind.IN_PAYLOAD_WITH_CALLBACKS;
    }

    @Override
    public boolean isDroppable() {
        return future != null && !isMinimal(future);
    }

    /** Such a stage can be neither read nor failed. */
    static boolean isMinimal(CompletableFuture<?> stage) {
        return stage.getClass() == MINIMAL;
    }
}
