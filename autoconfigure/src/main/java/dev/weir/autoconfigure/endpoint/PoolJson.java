package dev.weir.autoconfigure.endpoint;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/**
 * A pool as JSON. What a pool does not expose is left out.
 *
 * @param builtInCode whether the pool is not one of {@code weir.pools}, so that YAML cannot change it
 * @param changeable the settings that a write may change
 * @param overridden the settings whose values in force are not the configured ones
 * @param configured the configured values of those
 * @param taskRules what the setting {@code tasks} says in one line
 * @param configuredTaskRules the same for its configured value, if that is overridden
 * @param properties for a pool that Boot builds, the property that configures each setting
 */
record PoolJson(
        String name,
        String type,
        String state,
        @Nullable Boolean builtInCode,
        Map<String, Object> settings,
        List<String> changeable,
        List<String> overridden,
        Map<String, Object> configured,
        @Nullable Map<String, Map<String, Object>> taskRules,
        @Nullable Map<String, Map<String, Object>> configuredTaskRules,
        @Nullable Map<String, Object> properties,
        Threads threads,
        Queue queue,
        Map<String, Long> tasks,
        @Nullable TimeJson waitTime,
        @Nullable TimeJson runTime,
        List<FindingJson> findings,
        @Nullable DiagnosisJson diagnosis)
        implements OperationResponseBody {

    record Threads(
            int size,
            int active,
            @Nullable Integer largest,
            @Nullable Integer limit) {}

    record Queue(
            int size, @Nullable Integer remaining, @Nullable Double oldestAgeMs) {}
}
