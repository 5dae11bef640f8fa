package dev.weir.autoconfigure.endpoint;

import dev.weir.PoolSetting;
import dev.weir.autoconfigure.otherpools.OtherPool;
import dev.weir.autoconfigure.otherpools.OtherPools;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A pool that is not Weir's, with the numbers that it exposes. */
record OtherTarget(OtherPool pool, OtherPools pools) implements Target {

    @Override
    public PoolJson summary() {
        OtherPool.Reading reading = pool.read();
        Map<PoolSetting, Object> configured = pools.overridden(pool);
        return new PoolJson(
                pool.name(),
                pool.type(),
                PoolSetting.spell(reading.state()),
                null,
                values(pool.settings()),
                Json.names(pool.changeable()),
                Json.names(configured.keySet()),
                values(configured),
                null,
                null,
                Json.settings(pool.properties().keySet(), pool.properties()::get),
                new PoolJson.Threads(reading.threads(), reading.active(), reading.largest(), null),
                new PoolJson.Queue(reading.queued(), reading.remaining(), null),
                reading.completed() == null ? Map.of() : Map.of("completed", reading.completed()),
                null,
                null,
                List.of(),
                null);
    }

    @Override
    public PoolJson detail() {
        return summary();
    }

    @Override
    public ChangeJson change(Map<PoolSetting, @Nullable Object> values, String who) {
        return describe(pools.change(pool, values, who));
    }

    @Override
    public ChangeJson reset(String who) {
        return describe(pools.reset(pool, who));
    }

    private ChangeJson describe(OtherPools.BeforeAndAfter change) {
        return new ChangeJson(pool.name(), values(change.before()), values(change.after()), null);
    }

    private static Map<String, Object> values(Map<PoolSetting, Object> settings) {
        return Json.settings(settings.keySet(), settings::get);
    }
}
