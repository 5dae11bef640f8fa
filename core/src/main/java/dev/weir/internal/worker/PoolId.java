package dev.weir.internal.worker;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A pool's identity; two pools may have one name. A feature that follows tasks from pool to pool finds its own part of the
 * other pool here, under a {@link Key} that only it holds.
 */
public final class PoolId {

    private final Map<Key<?>, Object> parts = new ConcurrentHashMap<>();

    /** Set for each pool while it is built. */
    public static final class Key<T> {

        public void set(PoolId pool, T part) {
            pool.parts.put(this, part);
        }

        @SuppressWarnings("unchecked")
        public T get(PoolId pool) {
            return (T) Objects.requireNonNull(pool.parts.get(this));
        }
    }
}
