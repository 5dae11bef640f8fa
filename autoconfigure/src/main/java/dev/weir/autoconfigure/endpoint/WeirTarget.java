package dev.weir.autoconfigure.endpoint;

import dev.weir.Diagnosis;
import dev.weir.ManagedExecutor;
import dev.weir.PoolSetting;
import dev.weir.PoolSettings;
import dev.weir.PoolSnapshot;
import dev.weir.TaskRule;
import dev.weir.autoconfigure.registry.ExecutorRegistry;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One of Weir's pools. Writes go through the registry, which logs them. */
record WeirTarget(ManagedExecutor pool, boolean builtInCode, ExecutorRegistry registry, Privacy privacy)
        implements Target {

    @Override
    public PoolJson summary() {
        return view(null);
    }

    @Override
    public PoolJson detail() {
        return view(pool.diagnose());
    }

    @Override
    public Map<String, TaskRule> taskRules() {
        return pool.settings().tasks();
    }

    @Override
    public ChangeJson change(Map<PoolSetting, @Nullable Object> values, String who) {
        return describe(registry.change(pool.name(), values, who));
    }

    @Override
    public ChangeJson reset(String who) {
        return describe(registry.reset(pool.name(), who));
    }

    private PoolJson view(@Nullable Diagnosis diagnosis) {
        PoolSnapshot snapshot = pool.snapshot();
        PoolSettings settings = snapshot.settings();
        PoolSettings configured = registry.configured(pool.name());
        List<PoolSetting> overridden = settings.differingFrom(configured);
        List<PoolSetting> changeable = keysOf(settings).stream()
                .filter(key -> key.isLive(settings.type()))
                .toList();
        PoolSnapshot.Threads threads = snapshot.threads();
        PoolSnapshot.Queue queue = snapshot.queue();
        boolean inDetail = diagnosis != null;
        return new PoolJson(
                snapshot.name(),
                PoolSetting.spell(settings.type()),
                PoolSetting.spell(snapshot.state()),
                builtInCode,
                values(settings),
                Json.names(changeable),
                Json.names(overridden),
                Json.settings(overridden, key -> key.valueIn(configured)),
                Json.rules(settings.tasks()),
                overridden.contains(PoolSetting.TASKS) ? Json.rules(configured.tasks()) : null,
                null,
                new PoolJson.Threads(threads.size(), threads.active(), threads.largest(), threads.limit()),
                new PoolJson.Queue(queue.size(), queue.remaining(), Json.millis(queue.oldestAge())),
                counts(snapshot.tasks()),
                TimeJson.of(snapshot.waitTime(), inDetail),
                TimeJson.of(snapshot.runTime(), inDetail),
                snapshot.findings().stream()
                        .map(finding -> FindingJson.of(finding, privacy))
                        .toList(),
                diagnosis == null ? null : DiagnosisJson.of(diagnosis, privacy));
    }

    private ChangeJson describe(PoolSettings.Change change) {
        return new ChangeJson(
                pool.name(),
                values(change.before()),
                values(change.after()),
                Json.rules(change.after().tasks()));
    }

    private static Map<String, Object> values(PoolSettings settings) {
        return Json.settings(keysOf(settings), key -> key.valueIn(settings));
    }

    private static List<PoolSetting> keysOf(PoolSettings settings) {
        return Arrays.stream(PoolSetting.values())
                .filter(key -> key.appliesTo(settings.type(), settings.threads()))
                .toList();
    }

    private static Map<String, Long> counts(PoolSnapshot.Tasks tasks) {
        Map<String, Long> counts = Json.outcomes(tasks.outcomes());
        counts.put("submitted", tasks.submitted());
        counts.put("callerRuns", tasks.callerRuns());
        counts.put("rescued", tasks.rescued());
        return counts;
    }
}
