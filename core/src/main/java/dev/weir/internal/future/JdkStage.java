package dev.weir.internal.future;

import dev.weir.Outcome;
import dev.weir.internal.stats.Label;
import dev.weir.internal.task.Context;
import dev.weir.internal.task.Failures;
import dev.weir.internal.task.Route;
import dev.weir.internal.task.Task;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the JDK hands over for {@code CompletableFuture.supplyAsync(fn, pool)} or {@code thenApplyAsync(fn, pool)}. It
 * catches its own exception and completes its own future, so the outcome is read from that future afterwards.
 */
final class JdkStage extends Task {

    private static final Class<?> MINIMAL =
            CompletableFuture.completedStage(null).getClass();

    /** Null if it could not be found. */
    private final @Nullable CompletableFuture<?> future;

    private final List<CompletableFuture<?>> sources;
    private final boolean dependent;

    private JdkStage(Route route, Label label, Runnable node, List<CompletableFuture<?>> futures, boolean dependent) {
        super(route, label, Context.capture(route.host(), dependent), node);
        this.future = futures.isEmpty() ? null : futures.get(0);
        this.sources = futures.size() > 1 ? futures.subList(1, futures.size()) : List.of();
        this.dependent = dependent;
    }

    static JdkStage of(Route route, Label label, Runnable node) {
        return new JdkStage(route, label, node, StageInspector.futuresOf(node), StageInspector.isDependent(node));
    }

    /** Frees the place if the future is cancelled or times out before the task starts. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void leaveWhenUnwanted() {
        if (future != null && isWaiting()) {
            future.handle((value, failure) -> withdraw(Outcome.CANCELLED));
        }
    }

    @Override
    protected @Nullable Object compute(Object payload) throws Throwable {
        Throwable input = sources.isEmpty() ? null : failureOf(sources.get(0));
        int suppressed = input == null ? 0 : input.getSuppressed().length;
        ((Runnable) payload).run();

        Throwable failure = future == null ? null : failureOf(future);
        if (failure == null) {
            return null;
        }
        if (!(failure instanceof CompletionException)) {
            throw new CancellationException(); // The JDK wraps what a stage throws, so this came from outside.
        }
        if (!isFromASource(failure) && !isFromAComposedFuture(failure, payload)) {
            throw failure;
        }
        // This is where the JDK puts the exception of a whenComplete action whose source had failed.
        if (input != null && input.getSuppressed().length > suppressed) {
            throw input.getSuppressed()[suppressed];
        }
        return null;
    }

    private boolean isFromASource(Throwable failure) {
        return sources.stream()
                .map(JdkStage::failureOf)
                .anyMatch(theirs -> theirs != null && Failures.unwrap(theirs).equals(Failures.unwrap(failure)));
    }

    /** Only where the wrapper was made tells a function that threw from one that returned a failed future. */
    private static boolean isFromAComposedFuture(Throwable wrapper, Object node) {
        String type = node.getClass().getName();
        if (!type.contains("Compose")) {
            return false;
        }
        List<StackTraceElement> frames = List.of(wrapper.getStackTrace());
        return !frames.isEmpty()
                && (frames.stream()
                                .limit(2)
                                .anyMatch(frame -> frame.getMethodName().equals("encodeRelay"))
                        || frames.stream()
                                .noneMatch(frame -> frame.getClassName().equals(type)));
    }

    /** The exception as the future holds it. */
    private static @Nullable Throwable failureOf(CompletableFuture<?> stage) {
        CompletableFuture<?> readable = stage.toCompletableFuture();
        if (!readable.isCompletedExceptionally()) {
            return null;
        }
        return readable instanceof PoolFuture<?> ours
                ? ours.handlePlainly((value, failure) -> failure).join()
                : readable.handle((value, failure) -> failure).join();
    }

    /** The node may never have been run, if a context propagator threw. */
    @Override
    protected void fail(Throwable thrown) {
        if (future != null && isDroppable() && !future.isDone()) {
            future.completeExceptionally(thrown);
        }
    }

    @Override
    public void abort(Supplier<? extends Throwable> reason) {
        Throwable cause = reason.get();
        route().host().couriers().runSafely(() -> fail(cause));
    }

    /** Behind a {@code delayedExecutor} the submitter is a timer, which drops what is thrown at it. */
    @Override
    public void refused(Throwable reason) {
        abort(() -> reason);
    }

    /** A node hands over its successor before it returns, so a long chain run by its callers would overflow the stack. */
    @Override
    public void runOnCaller() {
        if (dependent) {
            route().host().couriers().runSafely(this::runAsGuest);
        } else {
            runAsGuest();
        }
    }

    @Override
    public boolean endsOwnFuture() {
        return true;
    }

    @Override
    public boolean isDroppable() {
        return future != null && future.getClass() != MINIMAL;
    }

    @Override
    public boolean isFollowUp() {
        return dependent || super.isFollowUp();
    }
}
