package dev.weir.autoconfigure.endpoint;

import dev.weir.ManagedExecutor;
import dev.weir.autoconfigure.otherpools.OtherPools;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Every pool that the endpoint shows. Where two have one name, Weir's is meant. */
record Targets(ExecutorRegistry registry, Set<String> fromConfiguration, OtherPools others, Privacy privacy) {

    Map<String, PoolJson> summaries() {
        Map<String, PoolJson> views = new LinkedHashMap<>();
        registry.all().forEach(pool -> views.put(pool.name(), target(pool).summary()));
        others.all().forEach(pool -> views.putIfAbsent(pool.name(), new OtherTarget(pool, others).summary()));
        return views;
    }

    Optional<Target> find(String name) {
        return registry.find(name)
                .map(this::target)
                .or(() -> others.find(name).map(pool -> new OtherTarget(pool, others)));
    }

    /** Empty unless the name is that of one of Weir's pools. */
    Optional<RunningTasks> tasksOf(String name) {
        return registry.find(name).map(pool -> new RunningTasks(pool, registry.changeLog(), privacy));
    }

    private Target target(ManagedExecutor pool) {
        return new WeirTarget(pool, !fromConfiguration.contains(pool.name()), registry, privacy);
    }
}
