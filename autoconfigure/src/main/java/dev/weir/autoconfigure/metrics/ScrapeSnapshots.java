package dev.weir.autoconfigure.metrics;

import dev.weir.ManagedExecutor;
import dev.weir.PoolSnapshot;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where meters get a pool's numbers. Within one scrape all of a pool's meters share a snapshot, which is cheaper and
 * makes them agree. At any other time each reading takes its own, so none is stale.
 */
final class ScrapeSnapshots {

    @SuppressWarnings("ThreadLocalUsage") // One for each application, and set only during a scrape.
    private final ThreadLocal<@Nullable Map<ManagedExecutor, PoolSnapshot>> shared = new ThreadLocal<>();

    PoolSnapshot of(ManagedExecutor pool) {
        Map<ManagedExecutor, PoolSnapshot> taken = shared.get();
        return taken == null ? pool.snapshot() : taken.computeIfAbsent(pool, ManagedExecutor::snapshot);
    }

    @Nullable
    Object shareDuring(Supplier<@Nullable Object> scrape) {
        shared.set(new IdentityHashMap<>());
        try {
            return scrape.get();
        } finally {
            shared.remove();
        }
    }
}
