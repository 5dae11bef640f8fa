package dev.weir;

import static java.util.Objects.requireNonNull;

import dev.weir.internal.PoolFactory;
import dev.weir.internal.task.ExpectedFailures;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadFactory;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Describes a pool: its settings, and the code that plugs into it. */
public final class PoolBuilder extends SettingsBuilder<PoolBuilder> {

    private final String name;
    private final List<TaskListener> listeners = new ArrayList<>();
    private final List<ContextPropagator> propagators = new ArrayList<>();
    private final List<ThreadContext> threadContexts = new ArrayList<>();
    private @Nullable ThreadFactory threadFactory;
    private @Nullable RejectionHandler rejectionHandler;
    private final List<Class<? extends Throwable>> expectedTypes = new ArrayList<>();
    private Predicate<Throwable> expectedInFutures = failure -> false;

    PoolBuilder(String name) {
        if (name.isBlank() || name.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException("A pool's name must be visible text on one line");
        }
        this.name = name;
    }

    /**
     * Has the workers made and named by a factory. Only pools that keep platform threads of their own can take one.
     *
     * @param threadFactory called on whichever thread makes the pool grow, often a submitter
     * @return this builder
     */
    public PoolBuilder threadFactory(ThreadFactory threadFactory) {
        this.threadFactory = requireNonNull(threadFactory, "threadFactory");
        return this;
    }

    /**
     * Has a handler decide in place of the rejection policy.
     *
     * @param rejectionHandler called on the submitting thread
     * @return this builder
     */
    public PoolBuilder rejectionHandler(RejectionHandler rejectionHandler) {
        this.rejectionHandler = requireNonNull(rejectionHandler, "rejectionHandler");
        return this;
    }

    /**
     * Adds exceptions that are ordinary answers of the application. A task that throws one counts as failed and fails its
     * future, but is logged at DEBUG and raises no finding.
     *
     * @param types the classes, each with its subclasses
     * @return this builder
     */
    @SafeVarargs
    public final PoolBuilder expectedExceptions(Class<? extends Throwable>... types) {
        for (Class<? extends Throwable> type : types) {
            expectedTypes.add(requireNonNull(type, "types"));
        }
        return this;
    }

    /**
     * Adds exceptions that are {@linkplain #expectedExceptions expected} only where a future passes them on to a waiter or a stage, such as those that
     * a web framework turns into an answer. If the future has neither when the task throws, they are logged as any other.
     *
     * @param test called on the task's thread with what it threw, or with the cause if that is a {@code CompletionException}
     * @return this builder
     */
    public PoolBuilder expectedInFutures(Predicate<Throwable> test) {
        expectedInFutures = expectedInFutures.or(requireNonNull(test, "test"));
        return this;
    }

    /**
     * Adds a listener. They are called in the order in which they were added.
     *
     * @param listener the listener
     * @return this builder
     */
    public PoolBuilder listener(TaskListener listener) {
        listeners.add(requireNonNull(listener, "listener"));
        return this;
    }

    /**
     * Adds a propagator. The first one added is outermost.
     *
     * @param propagator the propagator
     * @return this builder
     */
    public PoolBuilder contextPropagator(ContextPropagator propagator) {
        propagators.add(requireNonNull(propagator, "propagator"));
        return this;
    }

    /**
     * Adds a framework's thread-bound state. The first one added is outermost, and all are outside the propagators.
     *
     * @param context the state
     * @return this builder
     */
    public PoolBuilder threadContext(ThreadContext context) {
        threadContexts.add(requireNonNull(context, "context"));
        return this;
    }

    /**
     * Builds the pool.
     *
     * @return a running pool; a {@link ManagedScheduledExecutor} if it is of {@link PoolType#SCHEDULED}
     * @throws InvalidSettingException if a setting is out of range, or does not apply to this kind of pool
     * @throws IllegalArgumentException if this kind of pool cannot take a thread factory
     */
    public ManagedExecutor build() {
        PoolSettings settings = SettingsResolver.forNewPool(name, values(Map.of()));
        if (threadFactory != null && !PoolSetting.CORE_SIZE.appliesTo(settings.type(), settings.threads())) {
            throw new IllegalArgumentException(
                    "Pool '" + name + "': a thread factory does not apply to virtual threads or work-stealing");
        }
        var expected = new ExpectedFailures(List.copyOf(expectedTypes), expectedInFutures);
        return PoolFactory.build(
                name, settings, threadFactory, rejectionHandler, expected, listeners, threadContexts, propagators);
    }

    /**
     * Builds the pool as one of {@link PoolType#SCHEDULED}.
     *
     * @return a running pool
     * @throws InvalidSettingException as {@link #build} does
     */
    public ManagedScheduledExecutor buildScheduled() {
        return (ManagedScheduledExecutor) type(PoolType.SCHEDULED).build();
    }

    @Override
    PoolBuilder self() {
        return this;
    }
}
