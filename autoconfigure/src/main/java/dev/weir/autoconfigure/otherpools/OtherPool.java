package dev.weir.autoconfigure.otherpools;

import static java.util.Objects.requireNonNull;

import dev.weir.PoolSetting;
import dev.weir.PoolSnapshot;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A pool that is not Weir's, as getters and setters under Weir's keys. It holds no state, so it is made when needed.
 */
public final class OtherPool {

    private final String name;
    private final String type;
    private final Supplier<Reading> reader;
    private final Map<PoolSetting, Supplier<?>> getters = new EnumMap<>(PoolSetting.class);
    private final Map<PoolSetting, Consumer<Object>> setters = new EnumMap<>(PoolSetting.class);
    private final Map<PoolSetting, String> properties = new EnumMap<>(PoolSetting.class);

    /**
     * The pool's numbers; null where it does not expose one.
     *
     * @param remaining null for an unbounded queue
     */
    public record Reading(
            PoolSnapshot.State state,
            int threads,
            int active,
            @Nullable Integer largest,
            int queued,
            @Nullable Integer remaining,
            @Nullable Long completed) {}

    OtherPool(String name, String type, Supplier<Reading> reader) {
        this.name = name;
        this.type = type;
        this.reader = reader;
    }

    public String name() {
        return name;
    }

    /** Whose pool it is, such as {@code tomcat}. */
    public String type() {
        return type;
    }

    public Reading read() {
        return reader.get();
    }

    public Map<PoolSetting, Object> settings() {
        Map<PoolSetting, Object> settings = new EnumMap<>(PoolSetting.class);
        getters.forEach((key, getter) -> settings.put(key, getter.get()));
        return settings;
    }

    public Set<PoolSetting> changeable() {
        return Collections.unmodifiableSet(setters.keySet());
    }

    /** The property that configures each setting at start-up, where there is one. */
    public Map<PoolSetting, String> properties() {
        return Collections.unmodifiableMap(properties);
    }

    OtherPool property(PoolSetting key, String name) {
        properties.put(key, name);
        return this;
    }

    OtherPool size(PoolSetting key, IntSupplier getter, IntConsumer setter) {
        getters.put(key, getter::getAsInt);
        setters.put(key, value -> setter.accept((Integer) value));
        return this;
    }

    OtherPool keepAlive(Supplier<Duration> getter, Consumer<Duration> setter) {
        getters.put(PoolSetting.KEEP_ALIVE, getter);
        setters.put(PoolSetting.KEEP_ALIVE, value -> setter.accept((Duration) value));
        return this;
    }

    OtherPool fixed(PoolSetting key, Object value) {
        getters.put(key, () -> value);
        return this;
    }

    /** The room in a queue, or null if the queue counts down from the largest int, which means no bound. */
    static @Nullable Integer bounded(int remaining) {
        return remaining > Integer.MAX_VALUE / 2 ? null : remaining;
    }

    static PoolSnapshot.State state(boolean shutDown, boolean terminated) {
        if (terminated) {
            return PoolSnapshot.State.TERMINATED;
        }
        return shutDown ? PoolSnapshot.State.DRAINING : PoolSnapshot.State.RUNNING;
    }

    void set(PoolSetting key, Object value) {
        requireNonNull(setters.get(key)).accept(value);
    }
}
