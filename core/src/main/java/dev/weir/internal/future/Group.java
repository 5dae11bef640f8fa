package dev.weir.internal.future;

import dev.weir.internal.task.Awaitable.Needs;
import dev.weir.internal.task.Failures;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The future of {@code all}. The last success, the first failure and an end from outside race to take the count of
 * pending parts to zero; the winner cancels what is left, and only then does the whole end.
 */
final class Group implements Origin, BiFunction<@Nullable Object, @Nullable Throwable, @Nullable Void> {

    private final PoolFuture<@Nullable Void> whole;
    private final AtomicInteger pending;
    private List<CompletableFuture<?>> parts;

    private Group(Lane pool, List<CompletableFuture<?>> parts) {
        this.parts = parts;
        this.pending = new AtomicInteger(parts.size() + 1);
        this.whole = new PoolFuture<>(pool, this);
    }

    @SuppressWarnings({"unchecked", "FutureReturnValueIgnored"})
    static CompletableFuture<@Nullable Void> of(Lane pool, Collection<? extends CompletableFuture<?>> futures) {
        List<CompletableFuture<?>> parts = List.copyOf(futures);
        var group = new Group(pool, parts);
        int succeeded = 1;
        for (CompletableFuture<?> part : parts) {
            if (part.isDone() && !part.isCompletedExceptionally()) {
                succeeded++;
            } else {
                Futures.handle((CompletableFuture<@Nullable Object>) part, group);
            }
        }
        group.countDown(succeeded);
        return group.whole;
    }

    /** A part has ended. */
    @Override
    public @Nullable Void apply(@Nullable Object value, @Nullable Throwable failure) {
        if (failure == null) {
            countDown(1);
        } else if (cancelRest()) {
            whole.settleExceptionally(Failures.wrap(failure));
        }
        return null;
    }

    private void countDown(int succeeded) {
        if (pending.addAndGet(-succeeded) == 0) {
            parts = List.of();
            whole.settle(null);
        }
    }

    @Override
    public boolean giveUp(boolean interrupt) {
        cancelRest();
        return true;
    }

    private boolean cancelRest() {
        if (pending.getAndSet(-1) <= 0) {
            return false;
        }
        List<CompletableFuture<?>> rest = parts;
        parts = List.of();
        // Stages usually follow their sources. Going backwards, they are cancelled before they can fail with them.
        for (int i = rest.size() - 1; i >= 0; i--) {
            rest.get(i).cancel(false);
        }
        return true;
    }

    @Override
    public Needs needs() {
        return new Needs(parts, false);
    }
}
