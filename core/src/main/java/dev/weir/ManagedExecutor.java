package dev.weir;

import java.util.Arrays;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A named, bounded thread pool. Every task that it is offered ends in one counted {@link Outcome}, every future ends,
 * and every failure is logged.
 *
 * <pre>{@code
 * ManagedExecutor pool = ManagedExecutor.builder("orders").maxSize(16).queueCapacity(200).build();
 *
 * var sku = pool.supplyAsync(() -> skus.find(id));
 * var images = pool.named("images").supplyAsync(() -> gallery.of(id));
 * pool.all(sku, images).orTimeout(300, MILLISECONDS).join();
 * }</pre>
 */
public interface ManagedExecutor extends ExecutorService {

    /** Starts to describe a pool with this name. */
    static PoolBuilder builder(String name) {
        return new PoolBuilder(name);
    }

    /** The pool's name. */
    String name();

    /**
     * Runs the supplier on this pool. The async stages of the future stay on this pool unless they name another
     * executor, and every stage runs in the context of the code that declared it. {@code cancel} and {@code orTimeout}
     * take a waiting task out of the queue; {@code cancel(true)} also interrupts a running one.
     */
    <T extends @Nullable Object> CompletableFuture<T> supplyAsync(Supplier<T> supplier);

    /** As {@link #supplyAsync}, for work without a result. */
    CompletableFuture<@Nullable Void> runAsync(Runnable action);

    /**
     * Completes when all the futures have. The first failure fails it at once. However it ends early, by a failure, a
     * timeout or {@code cancel}, the remaining futures are cancelled without an interrupt.
     */
    CompletableFuture<@Nullable Void> all(Collection<? extends CompletableFuture<?>> futures);

    /** As {@link #all(Collection)}. */
    default CompletableFuture<@Nullable Void> all(CompletableFuture<?>... futures) {
        return all(Arrays.asList(futures));
    }

    /** A view of this pool whose tasks have this name in logs and statistics. All else acts on the pool itself. */
    ManagedExecutor named(String taskName);

    /**
     * A view of this pool that runs its tasks one at a time, in the order of submission, together with those of every
     * view with an equal key. Other keys run in parallel.
     */
    ManagedExecutor serial(Object key);

    /** The settings in force. */
    PoolSettings settings();

    /**
     * Applies all the changes or none. No task is lost or interrupted. When two callers race, {@code changes} is called
     * again on the winner's settings.
     *
     * @throws InvalidSettingException if a value is out of range, or cannot change while the pool runs
     */
    PoolSettings.Change reconfigure(Consumer<? super PoolSettings.Builder> changes);

    /** The pool's numbers. Reading them blocks no task and resets nothing. */
    PoolSnapshot snapshot();

    /** Who uses the pool, what went wrong lately, and how large it should be. */
    Diagnosis diagnose();

    /** Tells the listener of each finding that is raised or cleared from now on. */
    void addFindingListener(FindingListener listener);

    /** Whether the pool holds no task, and none of its threads is still completing the future of one. */
    boolean isQuiet();
}
