package dev.weir;

import dev.weir.internal.foreign.Foreign;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The base for adapters that add a framework's interfaces to a pool. A stage that names the adapter as its executor goes
 * through the adapter's {@code execute}, and keeps cancellation and deadlock rescue.
 */
public abstract class ForwardingExecutor extends AbstractExecutorService implements ManagedExecutor {

    private final ManagedExecutor delegate;

    /**
     * Makes an adapter.
     *
     * @param delegate the pool that does the work
     */
    protected ForwardingExecutor(ManagedExecutor delegate) {
        this.delegate = delegate;
    }

    /** {@return the pool behind this adapter} */
    public ManagedExecutor delegate() {
        return delegate;
    }

    @Override
    public String name() {
        return delegate.name();
    }

    @Override
    public void execute(Runnable task) {
        delegate.execute(task);
    }

    /** {@inheritDoc} This one lets the pool see the futures of an {@code ExecutorCompletionService}. */
    @Override
    protected <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Callable<T> task) {
        return Foreign.newCompletionServiceTask(task, task);
    }

    /** {@inheritDoc} This one lets the pool see the futures of an {@code ExecutorCompletionService}. */
    @Override
    protected <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Runnable task, T result) {
        return Foreign.newCompletionServiceTask(Executors.callable(task, result), task);
    }

    @Override
    public Future<?> submit(Runnable task) {
        return delegate.submit(task);
    }

    @Override
    public <T extends @Nullable Object> Future<T> submit(Runnable task, T result) {
        return delegate.submit(task, result);
    }

    @Override
    public <T extends @Nullable Object> Future<T> submit(Callable<T> task) {
        return delegate.submit(task);
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks)
            throws InterruptedException {
        return delegate.invokeAll(tasks);
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit) throws InterruptedException {
        return delegate.invokeAll(tasks, timeout, unit);
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> tasks)
            throws InterruptedException, ExecutionException {
        return delegate.invokeAny(tasks);
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(
            Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        return delegate.invokeAny(tasks, timeout, unit);
    }

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> supplyAsync(Supplier<T> supplier) {
        return delegate.supplyAsync(supplier);
    }

    @Override
    public <T extends @Nullable Object, E extends Throwable> T call(ThrowingSupplier<T, E> code) throws E {
        return delegate.call(code);
    }

    @Override
    public CompletableFuture<@Nullable Void> runAsync(Runnable action) {
        return delegate.runAsync(action);
    }

    @Override
    public CompletableFuture<@Nullable Void> all(Collection<? extends CompletableFuture<?>> futures) {
        return delegate.all(futures);
    }

    @Override
    public ManagedExecutor named(String taskName) {
        return delegate.named(taskName);
    }

    @Override
    public ManagedExecutor serial(Object key) {
        return delegate.serial(key);
    }

    @Override
    public ManagedExecutor group(Object key) {
        return delegate.group(key);
    }

    @Override
    public ManagedExecutor priority(Priority priority) {
        return delegate.priority(priority);
    }

    @Override
    public PoolSettings settings() {
        return delegate.settings();
    }

    @Override
    public PoolSettings.Change reconfigure(Consumer<? super PoolSettings.Builder> changes) {
        return delegate.reconfigure(changes);
    }

    @Override
    public PoolSnapshot snapshot() {
        return delegate.snapshot();
    }

    @Override
    public Diagnosis diagnose() {
        return delegate.diagnose();
    }

    @Override
    public List<Finding.RunningTask> runningTasks(int limit, boolean withStacks) {
        return delegate.runningTasks(limit, withStacks);
    }

    @Override
    public boolean cancel(String taskId) {
        return delegate.cancel(taskId);
    }

    @Override
    public void reportMdcKeys(List<String> keys) {
        delegate.reportMdcKeys(keys);
    }

    @Override
    public void addFindingListener(FindingListener listener) {
        delegate.addFindingListener(listener);
    }

    @Override
    public boolean isQuiet() {
        return delegate.isQuiet();
    }

    @Override
    public boolean isDrained() {
        return delegate.isDrained();
    }

    @Override
    public void shutdown() {
        delegate.shutdown();
    }

    @Override
    public List<Runnable> shutdownNow() {
        return delegate.shutdownNow();
    }

    @Override
    public boolean isShutdown() {
        return delegate.isShutdown();
    }

    @Override
    public boolean isTerminated() {
        return delegate.isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return delegate.awaitTermination(timeout, unit);
    }

    @Override
    public String toString() {
        return delegate.toString();
    }
}
