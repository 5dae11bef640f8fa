package dev.weir.autoconfigure.properties;

import dev.weir.InvalidSettingException;
import dev.weir.PoolSetting;
import dev.weir.PoolType;
import dev.weir.ThreadKind;
import dev.weir.autoconfigure.properties.Binding.Value;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Lays one pool's own keys over the defaults, and checks the keys that the core does not know. */
final class PoolResolver {

    private final BeanName name;
    private final Problems problems;
    private final Map<String, Value> own;
    private final Map<String, Value> values;

    PoolResolver(BeanName name, Binding binding) {
        this.name = name;
        this.problems = binding.problems();
        this.own = binding.ofPool(name.value());
        this.values = binding.withDefaults(name.value());
    }

    /** The pool, or nothing if one of its values is refused. */
    Optional<PoolDefinition> resolve() {
        if (values.values().stream().anyMatch(Value::refused)) {
            return Optional.empty();
        }
        skipDefaultsThatDoNotApply();
        reconcileSizes();
        try {
            return Optional.of(checked(new PoolDefinition(name, values)));
        } catch (InvalidSettingException e) {
            Value refused = values.get(e.setting().key());
            if (refused == null) {
                throw e;
            }
            problems.add(refused.property(), e.getMessage());
            return Optional.empty();
        }
    }

    private void skipDefaultsThatDoNotApply() {
        PoolType type = valueOr("type", PoolType.class, PoolType.STANDARD);
        ThreadKind threads = PoolSetting.THREADS.appliesTo(type, ThreadKind.PLATFORM)
                ? valueOr("threads", ThreadKind.class, ThreadKind.PLATFORM)
                : ThreadKind.PLATFORM;
        Keys.SETTINGS.forEach((key, setting) -> skipDefaultIf(key, !setting.appliesTo(type, threads)));
        skipDefaultIf("thread-factory", !PoolSetting.CORE_SIZE.appliesTo(type, threads));
        skipDefaultIf("rejection-handler", own.containsKey("rejection-policy"));
    }

    private void skipDefaultIf(String key, boolean skip) {
        if (skip && !own.containsKey(key)) {
            values.remove(key);
        }
    }

    /** Where core is above max the weaker is dropped, and so follows the other. In a tie the bound holds. */
    private void reconcileSizes() {
        if (valueOr("core-size", Integer.class, 0) > valueOr("max-size", Integer.class, Integer.MAX_VALUE)) {
            int core = weight("core-size");
            int max = weight("max-size");
            boolean bothOwnNumbers = core == 3 && max == 3;
            if (!bothOwnNumbers) {
                values.remove(core > max ? "max-size" : "core-size");
            }
        }
    }

    /** The pool's own value outweighs a default, and after that a number outweighs a formula. */
    private int weight(String key) {
        Value size = values.get(key);
        boolean number = size != null
                && !SizeText.isFormula(SettingText.clean(size.property().text()));
        return (own.containsKey(key) ? 2 : 0) + (number ? 1 : 0);
    }

    private PoolDefinition checked(PoolDefinition pool) {
        if (pool.rejectionHandler() != null && own.containsKey("rejection-policy")) {
            refuse("rejection-policy", "rejection-handler takes the place of rejection-policy; remove one");
        }
        if (pool.threadFactory() != null
                && !PoolSetting.CORE_SIZE.appliesTo(
                        pool.settings().type(), pool.settings().threads())) {
            refuse(
                    "thread-factory",
                    "thread-factory does not apply to a work-stealing pool or to virtual threads; remove it");
        }
        List<String> decorators = Objects.requireNonNullElse(pool.taskDecorators(), List.of());
        if (decorators.size() > 1 && (decorators.contains("all") || decorators.contains("none"))) {
            refuse(
                    "task-decorators",
                    "in task-decorators, all and none stand alone; write one of them, or only names of beans");
        } else if (Set.copyOf(decorators).size() < decorators.size()) {
            refuse("task-decorators", "task-decorators names a bean twice");
        }
        return pool;
    }

    private void refuse(String key, String problem) {
        problems.add(Objects.requireNonNull(values.get(key)).property(), "Pool '" + name + "': " + problem);
    }

    private <T> T valueOr(String key, Class<T> type, T fallback) {
        Value value = values.get(key);
        return value == null || value.parsed() == null ? fallback : type.cast(value.parsed());
    }
}
