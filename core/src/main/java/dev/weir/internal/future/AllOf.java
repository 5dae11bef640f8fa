package dev.weir.internal.future;

import dev.weir.internal.task.PoolServices;
import dev.weir.internal.worker.Awaitable.Needs;
import dev.weir.internal.worker.Scope;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The future of {@code all}. The last success, the first failure and an end from outside race to take the count of
 * pending parts to zero; the winner cancels what is left, and only then does the whole end.
 *
 * <p>A part can be the result of another {@code all}, to any depth, so cancelling goes through {@link PoolServices#runInPlace}.
 */
final class AllOf implements Origin {

    private final PoolFuture<@Nullable Void> whole;
    private final PoolServices pool;
    private final AtomicInteger pending;
    private List<CompletableFuture<?>> parts;

    private AllOf(TaskSink pool, Scope scope, List<CompletableFuture<?>> parts) {
        this.pool = pool.pool();
        this.parts = parts;
        this.pending = new AtomicInteger(parts.size() + 1);
        this.whole = new PoolFuture<>(pool, scope);
        whole.origin = this;
    }

    static CompletableFuture<@Nullable Void> of(
            TaskSink pool, Scope scope, Collection<? extends CompletableFuture<?>> futures) {
        List<CompletableFuture<?>> parts = List.copyOf(futures);
        var group = new AllOf(pool, scope, parts);
        int succeeded = 1;
        for (CompletableFuture<?> part : parts) {
            if (part.isDone() && !part.isCompletedExceptionally()) {
                succeeded++;
            } else {
                group.new Part(part).watch();
            }
        }
        if (group.isLast(succeeded)) {
            group.whole.end(null, null); // Nothing depends on it yet.
        }
        return group.whole;
    }

    /** Waits for one part. */
    private final class Part extends Dependent {

        private final CompletableFuture<?> part;

        Part(CompletableFuture<?> part) {
            super(whole);
            this.part = readable(part);
        }

        void watch() {
            if (!await(part)) {
                fire(null);
            }
        }

        @Override
        boolean fire(@Nullable Future<?> lastOf) {
            Throwable failure = failureOf(part);
            if (failure == null && isLast(1)) {
                endFuture(null, null);
                return true;
            }
            List<CompletableFuture<?>> rest = failure == null ? null : takeRest();
            if (rest != null) {
                pool.runInPlace(() -> {
                    cancelAll(rest);
                    endFuture(null, failure);
                    whole.fireDependents();
                });
            }
            return false;
        }
    }

    private boolean isLast(int succeeded) {
        boolean last = pending.addAndGet(-succeeded) == 0;
        if (last) {
            parts = List.of();
        }
        return last;
    }

    @Override
    public boolean tryCancel(boolean interrupt) {
        List<CompletableFuture<?>> rest = takeRest();
        if (rest != null) {
            pool.runInPlace(() -> cancelAll(rest));
        }
        return true;
    }

    /** Returns null if somebody else has won. */
    private @Nullable List<CompletableFuture<?>> takeRest() {
        if (pending.getAndSet(-1) <= 0) {
            return null;
        }
        List<CompletableFuture<?>> rest = parts;
        parts = List.of();
        return rest;
    }

    /** Stages usually follow their sources. Going backwards, they are cancelled before they can fail with them. */
    private static void cancelAll(List<CompletableFuture<?>> rest) {
        for (int i = rest.size() - 1; i >= 0; i--) {
            rest.get(i).cancel(false);
        }
    }

    @Override
    public void noteTimeout() {
        for (CompletableFuture<?> part : parts) {
            if (part instanceof AwaitableFuture<?> ours) {
                pool.runInPlace(ours::noteTimeout);
            }
        }
    }

    /** A part that has failed is about to end the whole. */
    @Override
    public Needs needs() {
        List<CompletableFuture<?>> all = parts;
        return all.stream().anyMatch(CompletableFuture::isCompletedExceptionally)
                ? Needs.NOTHING
                : new Needs(all, false);
    }
}
