package dev.weir.internal.future;

import dev.weir.internal.util.Failures;
import dev.weir.internal.util.Memory;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Something that waits for one future, its source, in order to end another. It is fired once for each source that it waits for.
 *
 * <p>A dependent that ends its future as it is fired does not fire that future's dependents. It leaves them to the loop in
 * {@link #fireAll}, so a chain of any length takes no stack.
 */
abstract class Dependent {

    private static final BiConsumer<AwaitableFuture<?>, @Nullable Object> SUCCEED = Dependent::succeed;
    private static final BiConsumer<AwaitableFuture<?>, Throwable> FAIL = Dependent::fail;

    final AwaitableFuture<?> future;

    /** The next older one on the source's stack. Published by the push; after that it belongs to whoever takes the stack. */
    @Nullable
    Dependent next;

    Dependent(AwaitableFuture<?> future) {
        this.future = future;
    }

    /**
     * The source is done. Tells whether this has ended its own future. What it throws fails that future.
     *
     * @param lastOf the future with whose completion the firing began, if nothing else is left to fire
     */
    abstract boolean fire(@Nullable Future<?> lastOf);

    /** Returns false if the source is done, and so will not fire this. The source is one from {@link #readable}. */
    @SuppressWarnings("FutureReturnValueIgnored")
    final boolean await(CompletableFuture<?> source) {
        if (source.isDone()) {
            return false;
        }
        if (source instanceof AwaitableFuture<?> ours && !ours.usesJdkStack()) {
            return ours.push(this);
        }
        // The JDK's loop and ours may take turns to any depth.
        Runnable fire = () -> future.pool.runInPlace(() -> fireAll(this, null));
        if (source instanceof AwaitableFuture<?> ours) {
            ours.whenDone(fire);
        } else {
            source.handleAsync((value, failure) -> null, neverRun -> fire.run());
        }
        return true;
    }

    /** Fires a stack of dependents, each followed by those of the future that it has ended. */
    static void fireAll(@Nullable Dependent newest, @Nullable Future<?> source) {
        for (Dependent due = newest; due != null; ) {
            Dependent rest = due.next;
            due.next = null;
            due = due.tryFire(rest == null ? source : null) ? join(due.future.takeDependents(), rest) : rest;
        }
    }

    private static @Nullable Dependent join(@Nullable Dependent first, @Nullable Dependent rest) {
        if (first == null || rest == null) {
            return first == null ? rest : first;
        }
        Dependent last = first;
        while (last.next != null) {
            last = last.next;
        }
        last.next = rest;
        return first;
    }

    /** As {@link #fire}, with what that throws put into the future. */
    final boolean tryFire(@Nullable Future<?> lastOf) {
        try {
            return fire(lastOf);
        } catch (Throwable failure) {
            endFuture(null, failure);
            return true;
        }
    }

    /** Leaves the future's own dependents to the caller. */
    final void endFuture(@Nullable Object value, @Nullable Throwable failure) {
        if (failure == null) {
            Memory.retry(SUCCEED, future, value);
        } else {
            Memory.retry(FAIL, future, failure);
        }
    }

    private static void succeed(AwaitableFuture<?> future, @Nullable Object value) {
        future.end(value, null);
    }

    private static void fail(AwaitableFuture<?> future, Throwable failure) {
        future.end(null, Failures.wrap(failure));
    }

    /** The future, or a plain copy if it is of somebody's subclass, whose methods may do anything. A copy wraps a failure. */
    static CompletableFuture<?> readable(CompletableFuture<?> source) {
        return source instanceof AwaitableFuture<?> || source.getClass() == CompletableFuture.class
                ? source
                : CompletableFuture.anyOf(source, source);
    }

    /** The exception as a source that is done holds it, or null. */
    static @Nullable Throwable failureOf(CompletableFuture<?> source) {
        if (!source.isCompletedExceptionally()) {
            return null;
        }
        return source instanceof AwaitableFuture<?> ours
                ? ours.handlePlainly((value, failure) -> failure).join()
                : source.handle((value, failure) -> failure).join();
    }

    /** For a source that has succeeded. */
    @SuppressWarnings("NullAway")
    static @Nullable Object valueOf(CompletableFuture<?> source) {
        return source.getNow(null);
    }
}
