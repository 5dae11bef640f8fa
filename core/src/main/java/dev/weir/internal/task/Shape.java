package dev.weir.internal.task;

import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How to call a user's function, whose class may implement several interfaces, and what its result means. */
public enum Shape {
    RUN,
    SUPPLY,
    CALL,
    APPLY,
    ACCEPT,
    COMBINE,
    ACCEPT_BOTH,
    COMPOSE,
    HANDLE,
    WHEN_COMPLETE,
    EXCEPTIONALLY,
    EXCEPTIONALLY_COMPOSE;

    /**
     * Calls the function with as many of the inputs as it takes.
     *
     * @param value that of the source
     * @param other the source's failure, if the function {@link #handlesFailure}; or else the value of the second source
     */
    @SuppressWarnings({"unchecked", "NullAway"})
    public @Nullable Object call(Object function, @Nullable Object value, @Nullable Object other) throws Exception {
        return switch (this) {
            case SUPPLY -> ((Supplier<?>) function).get();
            case CALL -> ((Callable<?>) function).call();
            case APPLY -> ((Function<Object, ?>) function).apply(value);
            case EXCEPTIONALLY -> ((Function<Object, ?>) function).apply(other);
            case COMBINE, HANDLE -> ((BiFunction<Object, Object, ?>) function).apply(value, other);
            case COMPOSE, EXCEPTIONALLY_COMPOSE -> {
                var stage = ((Function<Object, CompletionStage<?>>) function).apply(this == COMPOSE ? value : other);
                yield Objects.requireNonNull(stage, "The function of a compose stage returned null")
                        .toCompletableFuture();
            }
            case RUN -> {
                ((Runnable) function).run();
                yield null;
            }
            case ACCEPT -> {
                ((Consumer<Object>) function).accept(value);
                yield null;
            }
            case ACCEPT_BOTH, WHEN_COMPLETE -> {
                ((BiConsumer<Object, Object>) function).accept(value, other);
                yield this == WHEN_COMPLETE ? value : null;
            }
        };
    }

    /** Whether the call returns a {@code CompletableFuture}, whose result becomes that of the stage. */
    public boolean composes() {
        return this == COMPOSE || this == EXCEPTIONALLY_COMPOSE;
    }

    /** Whether the function is called if the source succeeds. */
    public boolean handlesSuccess() {
        return this != EXCEPTIONALLY && this != EXCEPTIONALLY_COMPOSE;
    }

    /** Whether the function is called if the source fails. */
    public boolean handlesFailure() {
        return this == HANDLE || this == WHEN_COMPLETE || !handlesSuccess();
    }
}
