package dev.weir.internal.util;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gets the pool's bookkeeping through a time in which the heap is full. A submitter may be what fills it, so a submission is undone and
 * throws. Any later step that must not be lost either needs no memory, or is given to {@code retry}, and has to be safe to repeat.
 *
 * <p>Making a lambda needs memory too, as does the first use of a method reference. So a step is a constant, or is made beforehand.
 */
@SuppressWarnings("NullAway") // It cannot infer that a step takes null.
public final class Memory {

    /** About a minute. */
    private static final int MAX_ATTEMPTS = 650;

    private static final BiConsumer<Consumer<Object>, Object> ACCEPT = Consumer::accept;
    private static final Consumer<Runnable> RUN = Runnable::run;

    static {
        preload(OutOfMemoryError.class, LockSupport.class, ThreadLocalRandom.class, Failures.class);
    }

    private Memory() {}

    /** Takes the step, and again each time that it runs out of memory. The argument may be null if the step allows that. */
    public static <A, B extends @Nullable Object, R extends @Nullable Object> R retry(
            BiFunction<A, B, R> step, A target, @Nullable B argument) {
        for (int attempt = 1; ; attempt++) {
            try {
                return step.apply(target, argument);
            } catch (OutOfMemoryError e) {
                await(attempt, e);
            }
        }
    }

    /** The same for a step with no result. */
    public static <A, B extends @Nullable Object> void retry(BiConsumer<A, B> step, A target, @Nullable B argument) {
        for (int attempt = 1; ; attempt++) {
            try {
                step.accept(target, argument);
                return;
            } catch (OutOfMemoryError e) {
                await(attempt, e);
            }
        }
    }

    /** The same for a step with no argument. */
    @SuppressWarnings("unchecked")
    public static <A> void retry(Consumer<A> step, A target) {
        retry(ACCEPT, (Consumer<Object>) step, target);
    }

    /** The same for a step that another thread will take. */
    public static Runnable retrying(Runnable step) {
        return () -> retry(RUN, step);
    }

    /** For a thread's main loop. Pauses before the next attempt, or throws the error if memory has not come back for too long. */
    public static void await(int attempt, OutOfMemoryError error) {
        if (attempt > MAX_ATTEMPTS) {
            throw error;
        }
        LockSupport.parkNanos(Math.min(attempt, 100) * 1_000_000L);
    }

    /** Initializes classes and those nested in them. One whose initializer runs out of memory is broken for good. */
    public static void preload(Class<?>... types) {
        try {
            for (Class<?> type : types) {
                for (Class<?> member : type.getNestMembers()) {
                    Class.forName(member.getName(), true, member.getClassLoader());
                }
            }
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }
}
