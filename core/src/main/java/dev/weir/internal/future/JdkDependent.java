package dev.weir.internal.future;

import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Dispatcher;
import dev.weir.internal.worker.Scope;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The function of a dependent stage on a pool with a {@code deadline}, taken out of the JDK's node. Run whole, the node would
 * swallow an exception that comes after the timeout, and would fire its own dependents under the deadline.
 */
final class JdkDependent extends JdkTask {

    JdkDependent(
            Dispatcher dispatcher,
            Label label,
            Supplier<?> call,
            NodeType type,
            CompletableFuture<?> future,
            Scope ofSources) {
        super(dispatcher, label, type, call, future, ofSources);
    }

    /** The node's function with its input. Null unless the node needs all its sources, and they have succeeded. */
    @SuppressWarnings("unchecked")
    static @Nullable Supplier<?> callOf(NodeType type, Object function, CompletionFields fields) {
        CompletableFuture<?> a = fields.source;
        CompletableFuture<?> b = fields.secondSource != null ? fields.secondSource : a;
        if (a == null || b == null || !hasSucceeded(a) || !hasSucceeded(b)) {
            return null;
        }
        return switch (type.name().substring(type.name().indexOf('$') + 1)) {
            case "UniApply" -> () -> ((Function<Object, ?>) function).apply(a.join());
            case "UniCompose" -> () -> Objects.requireNonNull(((Function<Object, ?>) function).apply(a.join()));
            case "BiApply" -> () -> ((BiFunction<Object, Object, ?>) function).apply(a.join(), b.join());
            case "UniAccept" -> noResult(() -> ((Consumer<Object>) function).accept(a.join()));
            case "BiAccept" -> noResult(() -> ((BiConsumer<Object, Object>) function).accept(a.join(), b.join()));
            case "UniRun", "BiRun" -> noResult((Runnable) function);
            default -> null;
        };
    }

    private static boolean hasSucceeded(CompletableFuture<?> source) {
        return !JdkStage.isMinimal(source) && source.isDone() && !source.isCompletedExceptionally();
    }

    private static Supplier<?> noResult(Runnable action) {
        return () -> {
            action.run();
            return null;
        };
    }

    @Override
    @SuppressWarnings({"unchecked", "FutureReturnValueIgnored"})
    protected boolean succeed(@Nullable Object value) {
        if (!type.composes() || value == null) {
            return super.succeed(value);
        }
        Futures.handle(((CompletionStage<@Nullable Object>) value).toCompletableFuture(), (composed, failure) -> {
            if (failure != null) {
                fail(failure);
            }
            return failure == null && super.succeed(composed);
        });
        return true;
    }
}
