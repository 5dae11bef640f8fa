package dev.weir.autoconfigure.otherpools;

import static dev.weir.PoolSetting.CORE_SIZE;
import static dev.weir.PoolSetting.KEEP_ALIVE;
import static dev.weir.PoolSetting.MAX_SIZE;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.weir.PoolSetting;
import dev.weir.PoolSettings;
import dev.weir.autoconfigure.properties.SettingText;
import dev.weir.autoconfigure.registry.ChangeLog;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;

/** The application's other pools, and the way to change one: all the values or none, logged, and reversible. */
public final class OtherPools {

    private final ConfigurableApplicationContext context;
    private final ChangeLog changeLog;

    /** By pool, what each key held before it was changed from here. Guarded by this. */
    private final Map<String, Map<PoolSetting, Object>> originals = new HashMap<>();

    public OtherPools(ConfigurableApplicationContext context, ChangeLog changeLog) {
        this.context = context;
        this.changeLog = changeLog;
    }

    /** All of a pool's settings on either side of a change. */
    public record BeforeAndAfter(Map<PoolSetting, Object> before, Map<PoolSetting, Object> after) {}

    public List<OtherPool> all() {
        return PoolFinder.find(context);
    }

    public Optional<OtherPool> find(String name) {
        return all().stream().filter(pool -> pool.name().equals(name)).findFirst();
    }

    /** The keys that were changed from here and still differ, with the values that they had. */
    public synchronized Map<PoolSetting, Object> overridden(OtherPool pool) {
        Map<PoolSetting, Object> overridden = new EnumMap<>(PoolSetting.class);
        overridden.putAll(originals.getOrDefault(pool.name(), Map.of()));
        overridden.entrySet().removeAll(pool.settings().entrySet());
        return overridden;
    }

    /**
     * Applies all the values or none, and logs who did.
     *
     * @throws dev.weir.InvalidSettingException if one is beyond what Weir's own pools may have
     * @throws RefusedException if the pool cannot take one
     */
    public synchronized BeforeAndAfter change(OtherPool pool, Map<PoolSetting, @Nullable Object> values, String who) {
        Map<PoolSetting, Object> before = pool.settings();
        Map<PoolSetting, Object> changes = new EnumMap<>(PoolSetting.class);
        values.forEach((key, value) -> {
            if (value != null && value.equals(before.get(key))) {
                return;
            }
            if (!pool.changeable().contains(key)) {
                String keys = pool.changeable().stream().map(PoolSetting::key).collect(joining(", "));
                throw new RefusedException(pool, key, value, "this pool can change only " + keys);
            }
            checkRange(pool, key, value);
            changes.put(key, requireNonNull(value));
        });
        return apply(pool, changes, who);
    }

    /** Returns to the values from before any change made here, and logs who did. */
    public synchronized BeforeAndAfter reset(OtherPool pool, String who) {
        BeforeAndAfter change = apply(pool, overridden(pool), who);
        originals.remove(pool.name());
        return change;
    }

    private BeforeAndAfter apply(OtherPool pool, Map<PoolSetting, Object> changes, String who) {
        Map<PoolSetting, Object> before = pool.settings();
        Deque<PoolSetting> applied = new ArrayDeque<>();
        for (PoolSetting key : inSafeOrder(pool, before, changes)) {
            try {
                pool.set(key, requireNonNull(changes.get(key)));
                applied.push(key);
            } catch (IllegalArgumentException | IllegalStateException e) {
                applied.forEach(done -> pool.set(done, requireNonNull(before.get(done))));
                String reason = Objects.requireNonNullElse(e.getMessage(), "it gives no reason");
                throw new RefusedException(pool, key, changes.get(key), "the pool refuses that: " + reason);
            }
        }
        var original = originals.computeIfAbsent(pool.name(), name -> new EnumMap<>(PoolSetting.class));
        changes.keySet().forEach(key -> original.putIfAbsent(key, before.get(key)));
        Map<PoolSetting, Object> after = pool.settings();
        changeLog.log(pool.name(), who, before::get, after::get);
        return new BeforeAndAfter(before, after);
    }

    /** These pools would accept a million threads, so a value must be one that a pool of Weir's could have. */
    private static void checkRange(OtherPool pool, PoolSetting key, @Nullable Object value) {
        PoolSettings.of(pool.name(), settings -> settings.set(key, value));
    }

    /** These pools take one size at a time, and core must not pass max in between. */
    private static List<PoolSetting> inSafeOrder(
            OtherPool pool, Map<PoolSetting, Object> before, Map<PoolSetting, Object> changes) {
        boolean maxGrows = false;
        if (changes.getOrDefault(CORE_SIZE, before.get(CORE_SIZE)) instanceof Integer core
                && before.get(MAX_SIZE) instanceof Integer oldMax
                && changes.getOrDefault(MAX_SIZE, oldMax) instanceof Integer max) {
            if (core > max) {
                throw changes.containsKey(CORE_SIZE)
                        ? new RefusedException(pool, CORE_SIZE, core, "must be at most max-size, which is " + max)
                        : new RefusedException(pool, MAX_SIZE, max, "must be at least core-size, which is " + core);
            }
            maxGrows = max > oldMax;
        }
        var order = maxGrows ? List.of(KEEP_ALIVE, MAX_SIZE, CORE_SIZE) : List.of(KEEP_ALIVE, CORE_SIZE, MAX_SIZE);
        return order.stream().filter(changes::containsKey).toList();
    }

    /** A pool cannot take a value, and nothing has changed. */
    public static final class RefusedException extends IllegalArgumentException {

        private static final long serialVersionUID = 1L;

        private final PoolSetting setting;

        private RefusedException(OtherPool pool, PoolSetting setting, @Nullable Object value, String problem) {
            super("Pool '" + pool.name() + "': " + setting.key() + " is " + SettingText.format(value) + ", but "
                    + problem);
            this.setting = setting;
        }

        public PoolSetting setting() {
            return setting;
        }
    }
}
