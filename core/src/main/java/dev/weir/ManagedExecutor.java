package dev.weir;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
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

    /**
     * Starts to describe a pool.
     *
     * @param name for its threads, log and metrics
     * @return a builder with the default settings
     * @throws IllegalArgumentException if the name is not visible text on one line
     */
    static PoolBuilder builder(String name) {
        return new PoolBuilder(name);
    }

    /** {@return the pool's name} */
    String name();

    /**
     * Runs the supplier on this pool. The async stages of the future stay on this pool unless they name another
     * executor, and every stage runs in the context of the code that declared it. {@code cancel} and {@code orTimeout}
     * take a waiting task out of the queue; {@code cancel(true)} also interrupts a running one.
     *
     * <p>What the caller did before this call happens before the task, which happens before the future is done.
     *
     * @param <T> the type of the result
     * @param supplier called on a worker, or on this thread under {@code caller-runs}
     * @return a future that ends however the task does
     * @throws java.util.concurrent.RejectedExecutionException if the pool is shut down, or rejects the task
     */
    <T extends @Nullable Object> CompletableFuture<T> supplyAsync(Supplier<T> supplier);

    /**
     * As {@link #supplyAsync}, for work without a result.
     *
     * @param action called on a worker, or on this thread under {@code caller-runs}
     * @return a future that ends however the task does
     * @throws java.util.concurrent.RejectedExecutionException if the pool is shut down, or rejects the task
     */
    CompletableFuture<@Nullable Void> runAsync(Runnable action);

    /**
     * Runs the code on this thread, under the pool's limit. The call waits in the same queue as the pool's tasks, and is counted,
     * shared out, timed and cancelled as they are. No context or decorator is applied, and an exception is not logged. Inside a task
     * or a call of this pool, the code simply runs.
     *
     * <p>The wait lasts for at most the {@code queue-timeout}, or else the {@code block-timeout}. An interrupt ends it, and stays set.
     * Once the code has started, its result is delivered even if the call is cancelled or times out. The interrupt that this sends is
     * cleared before the method returns.
     *
     * @param <T> the type of the result
     * @param <E> what the code throws
     * @param code runs at most once
     * @return what the code returns
     * @throws E what the code throws, unchanged
     * @throws PoolRejectedExecutionException if the code did not run, whatever the rejection policy
     * @throws UnsupportedOperationException on a {@link #serial} view or a work-stealing pool
     */
    <T extends @Nullable Object, E extends Throwable> T call(ThrowingSupplier<T, E> code) throws E;

    /**
     * Waits for several futures, and fails at once with the first failure. However it ends early, by a failure, a
     * timeout or {@code cancel}, the remaining futures are cancelled without an interrupt.
     *
     * @param futures from this pool or any other source
     * @return a future of this pool, which completes when all have
     */
    CompletableFuture<@Nullable Void> all(Collection<? extends CompletableFuture<?>> futures);

    /**
     * As {@link #all(Collection)}.
     *
     * @param futures from this pool or any other source
     * @return a future of this pool, which completes when all have
     */
    default CompletableFuture<@Nullable Void> all(CompletableFuture<?>... futures) {
        return all(Arrays.asList(futures));
    }

    /**
     * Gives tasks a name in logs and statistics.
     *
     * @param taskName one of a few; keep ids out of it
     * @return a view of this pool, on which all else acts on the pool itself
     * @throws IllegalArgumentException if the name is blank
     */
    ManagedExecutor named(String taskName);

    /**
     * Runs tasks one at a time, in the order of submission, together with those of every view with an equal key. Other
     * keys run in parallel. Each task happens before the next of its key, which runs even if that task failed, or was
     * cancelled or dropped.
     *
     * @param key compared by {@code equals}, on submitting threads
     * @return a view of this pool
     */
    ManagedExecutor serial(Object key);

    /**
     * Puts tasks in a group, such as a tenant. Groups share the thread time and the queue fairly, so one that overloads
     * the pool does not hold up the others. What these tasks submit, and the async stages of their futures, stay in
     * the group.
     *
     * @param key compared by {@code equals}; an idle group holds no memory
     * @return a view of this pool
     * @throws UnsupportedOperationException on a work-stealing pool
     */
    ManagedExecutor group(Object key);

    /**
     * Gives tasks a priority. What these tasks submit, and the async stages of their futures, keep it.
     *
     * @param priority the weight of their share of the thread time
     * @return a view of this pool
     * @throws UnsupportedOperationException on a work-stealing pool
     */
    ManagedExecutor priority(Priority priority);

    /** {@return the settings in force} */
    PoolSettings settings();

    /**
     * Applies all the changes or none. No task is lost or interrupted.
     *
     * @param changes called on this thread; and again, on the winner's settings, if two callers race
     * @return the settings before and after
     * @throws InvalidSettingException if a value is out of range, or cannot change while the pool runs
     */
    PoolSettings.Change reconfigure(Consumer<? super PoolSettings.Builder> changes);

    /** {@return the pool's numbers} Reading them blocks no task and resets nothing. */
    PoolSnapshot snapshot();

    /** {@return statistics by task name, recent failures and saturations, and the recent load} */
    Diagnosis diagnose();

    /**
     * Lists the tasks that are running.
     *
     * @param limit the most to list
     * @param withStacks whether to take their stack traces; before JDK 21 each one stops all threads for a moment
     * @return those that have run longest, oldest first
     */
    List<Finding.RunningTask> runningTasks(int limit, boolean withStacks);

    /**
     * Cancels a running task: its future ends as cancelled, on another thread, and then the task is interrupted. An id names
     * one run, so it never reaches the thread's next task.
     *
     * @param taskId from {@link #runningTasks} or a finding
     * @return false if no such task is running
     */
    boolean cancel(String taskId);

    /**
     * Names the MDC keys whose values are reported with running tasks and with summaries of failures. By default none is.
     *
     * @param keys in place of any earlier ones
     */
    void reportMdcKeys(List<String> keys);

    /**
     * Tells the listener of each finding that is raised or cleared from now on.
     *
     * @param listener called on a background thread of the pool
     */
    void addFindingListener(FindingListener listener);

    /** {@return whether the pool holds no task, and none of its threads is still completing the future of one} */
    boolean isQuiet();

    /**
     * As {@link #isQuiet}, but leaves out the tasks that were scheduled on any pool after its {@link
     * ManagedScheduledExecutor#windDown}, and all that those have submitted. While tasks come and go, this is an estimate.
     *
     * @return whether the pool has no other work
     */
    boolean isDrained();
}
