package dev.weir.autoconfigure.registry;

import dev.weir.InvalidSettingException;
import dev.weir.ManagedExecutor;
import dev.weir.PoolSetting;
import dev.weir.PoolSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The application's pools: those from configuration, and those that are beans of its own. Reading takes no lock.
 * Methods that take a name throw {@link NoSuchElementException} if there is no such pool.
 */
public final class ExecutorRegistry {

    private final Map<String, Entry> entries = new ConcurrentSkipListMap<>();

    /** Guarded by itself, together with additions to {@link #entries}, so each observer sees each pool once. */
    private final List<Consumer<ManagedExecutor>> observers = new ArrayList<>();

    private final Runnable createPending;
    private final ChangeLog changeLog = new ChangeLog();

    private final NewFailures newFailures = new NewFailures();

    private record Entry(ManagedExecutor pool, PoolSettings configured) {}

    /** @param createPending registers the pools that are still to come, so that none is missed during start-up */
    public ExecutorRegistry(Runnable createPending) {
        this.createPending = createPending;
    }

    /** Every pool, by name. */
    public List<ManagedExecutor> all() {
        createPending.run();
        return present();
    }

    /** The pool with exactly this name. */
    public Optional<ManagedExecutor> find(String name) {
        return Optional.ofNullable(lookUp(name)).map(Entry::pool);
    }

    /** What the configuration and the customizers say now; for a pool built in code, the settings that it was registered with. */
    public PoolSettings configured(String name) {
        return entry(name).configured();
    }

    /** The keys whose values in force are not the configured ones. */
    public List<PoolSetting> overridden(String name) {
        Entry entry = entry(name);
        return entry.pool().settings().differingFrom(entry.configured());
    }

    /**
     * Applies all the values or none, and logs who did.
     *
     * @throws InvalidSettingException if the pool refuses one
     */
    public PoolSettings.Change change(String name, Map<PoolSetting, @Nullable Object> values, String who) {
        return apply(name, settings -> values.forEach(settings::set), who);
    }

    private synchronized PoolSettings.Change apply(String name, Consumer<PoolSettings.Builder> changes, String who) {
        PoolSettings.Change change = entry(name).pool().reconfigure(changes);
        changeLog.log(name, who, key -> key.valueIn(change.before()), key -> key.valueIn(change.after()));
        return change;
    }

    /** Returns to the configured values, as far as a running pool can, and logs who did. */
    public synchronized PoolSettings.Change reset(String name, String who) {
        Entry entry = entry(name);
        return apply(name, liveChanges(entry.pool().settings(), entry.configured()), who);
    }

    /**
     * Takes on a new configuration for all these pools or for none. Only keys whose configured value has changed are
     * applied, so other tuning stays.
     *
     * @throws InvalidSettingException if a pool would refuse its changes
     */
    synchronized void reconfigure(Map<String, PoolSettings> configuration, String who) {
        configuration.forEach((name, next) -> {
            Entry entry = entry(name);
            entry.pool().settings().with(name, liveChanges(entry.configured(), next));
        });
        configuration.forEach((name, next) -> {
            Entry entry = entry(name);
            apply(name, liveChanges(entry.configured(), next), who);
            entries.put(name, new Entry(entry.pool(), next));
        });
    }

    /**
     * Waits until all the pools are idle at the same moment, so that a test can check what their tasks did. A scheduled
     * task that is not yet due is not waited for.
     *
     * @throws TimeoutException if they are not; the message names the busy pools
     */
    public void awaitIdle(Duration timeout) throws InterruptedException, TimeoutException {
        awaitFailures(timeout);
    }

    /**
     * As {@link #awaitIdle}, and then fails if a task has thrown or timed out since the last call of either method. Expected
     * exceptions do not count.
     *
     * @throws AssertionError with the name, the exception and the stack trace of each such task
     */
    public void awaitSuccess(Duration timeout) throws InterruptedException, TimeoutException {
        List<String> failures = awaitFailures(timeout);
        if (!failures.isEmpty()) {
            throw new AssertionError(String.join("\n", failures));
        }
    }

    private List<String> awaitFailures(Duration timeout) throws InterruptedException, TimeoutException {
        List<ManagedExecutor> pools = all();
        new IdleWait(pools).await(timeout);
        return newFailures.take(pools);
    }

    /** Where changes of this application's pools are recorded. */
    public ChangeLog changeLog() {
        return changeLog;
    }

    /** Calls the observer once with each pool, present and to come. */
    public void onPool(Consumer<ManagedExecutor> observer) {
        List<ManagedExecutor> present;
        synchronized (observers) {
            observers.add(observer);
            present = present();
        }
        present.forEach(observer);
    }

    /**
     * Adds a pool that is no bean, so that it is watched and drained with the others. A view of a pool that is already
     * here adds nothing.
     *
     * @throws IllegalStateException if another pool has its name
     */
    public void register(ManagedExecutor pool) {
        var entry = new Entry(pool, pool.settings());
        Entry earlier;
        List<Consumer<ManagedExecutor>> toTell;
        synchronized (observers) {
            earlier = entries.putIfAbsent(pool.name(), entry);
            toTell = List.copyOf(observers);
        }
        if (earlier == null) {
            toTell.forEach(observer -> observer.accept(pool));
        } else if (!isSamePool(earlier.pool(), pool)) {
            throw new IllegalStateException("Two pools are named '" + pool.name() + "'; give one another name");
        }
    }

    /** A size counts as changed also if it has the same value but is no longer unset, or has become so. */
    private static Consumer<PoolSettings.Builder> liveChanges(PoolSettings from, PoolSettings to) {
        List<PoolSetting> differing = to.differingFrom(from);
        return builder -> Arrays.stream(PoolSetting.values())
                .filter(key -> key.isLive(from.type()))
                .filter(key -> differing.contains(key)
                        || from.unsetSizes().contains(key) != to.unsetSizes().contains(key))
                .filter(key -> key.appliesTo(from.type(), from.threads()))
                .forEach(key -> builder.copy(key, to));
    }

    /** Views of one pool hand out the very same settings object, and no two pools do. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean isSamePool(ManagedExecutor one, ManagedExecutor other) {
        return one.settings() == other.settings();
    }

    private List<ManagedExecutor> present() {
        return entries.values().stream().map(Entry::pool).toList();
    }

    private @Nullable Entry lookUp(String name) {
        if (!entries.containsKey(name)) {
            createPending.run();
        }
        return entries.get(name);
    }

    private Entry entry(String name) {
        Entry entry = lookUp(name);
        if (entry == null) {
            throw new NoSuchElementException("No pool is named '" + name + "'; there are " + entries.keySet());
        }
        return entry;
    }
}
