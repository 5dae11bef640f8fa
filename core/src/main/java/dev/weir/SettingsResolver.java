package dev.weir;

import static dev.weir.PoolSetting.ALLOW_CORE_THREAD_TIMEOUT;
import static dev.weir.PoolSetting.CORE_SIZE;
import static dev.weir.PoolSetting.FAIR_BY;
import static dev.weir.PoolSetting.GROWTH;
import static dev.weir.PoolSetting.KEEP_ALIVE;
import static dev.weir.PoolSetting.MAX_SIZE;
import static dev.weir.PoolSetting.QUEUE_CAPACITY;
import static dev.weir.PoolSetting.TASKS;
import static dev.weir.PoolSetting.THREADS;
import static dev.weir.PoolSetting.THREAD_NAME_PREFIX;
import static dev.weir.PoolSetting.TYPE;

import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns given values into settings. This is the one validation: builders, the endpoint and refresh all end here. */
final class SettingsResolver {

    private static final Object UNSET = new Object();
    private static final Set<PoolSetting> SIZES = Set.of(CORE_SIZE, MAX_SIZE);
    private static final int MAX_PLATFORM_THREADS = 10_000;
    private static final int MAX_VIRTUAL_THREADS = 1_000_000;
    private static final int MAX_RULES = 100;
    private static final int MAX_QUEUED = 10_000_000;
    private static final Duration LONGEST = Duration.ofDays(3650);

    private final String pool;
    private final Map<PoolSetting, @Nullable Object> given;

    private SettingsResolver(String pool, Map<PoolSetting, @Nullable Object> given) {
        this.pool = pool;
        this.given = given;
    }

    static PoolSettings forNewPool(String pool, Map<PoolSetting, @Nullable Object> given) {
        return new SettingsResolver(pool, given).resolve(Runtime.getRuntime().availableProcessors());
    }

    static PoolSettings forRunningPool(String pool, PoolSettings current, Map<PoolSetting, @Nullable Object> changes) {
        var resolver = new SettingsResolver(pool, changes);
        changes.forEach((setting, value) -> {
            if (value != UNSET) {
                resolver.checkLive(setting, current);
            }
        });
        if (!changes.containsKey(CORE_SIZE)
                && !current.unsetSizes().contains(CORE_SIZE)
                && changes.get(MAX_SIZE) instanceof Integer max
                && max > 0
                && max < current.coreSize()) {
            throw resolver.invalid(
                    MAX_SIZE, "must be at least core-size, which is " + current.coreSize() + "; lower both together");
        }
        for (PoolSetting setting : PoolSetting.values()) {
            if (!changes.containsKey(setting) && setting.appliesTo(current.type(), current.threads())) {
                changes.put(setting, givenValue(setting, current));
            }
        }
        // A container's CPU count can change, which must not resize the pool along with some other key.
        boolean followsCpuCount = current.unsetSizes().containsAll(SIZES);
        return resolver.resolve(
                followsCpuCount ? current.maxSize() : Runtime.getRuntime().availableProcessors());
    }

    /** What to give for this key, to arrive at these settings again. */
    static @Nullable Object givenValue(PoolSetting setting, PoolSettings settings) {
        return settings.unsetSizes().contains(setting) ? UNSET : setting.valueIn(settings);
    }

    private void checkLive(PoolSetting setting, PoolSettings current) {
        if (!setting.isLive(current.type()) && !Objects.equals(given.get(setting), setting.valueIn(current))) {
            throw invalid(
                    setting,
                    setting == MAX_SIZE
                            ? "a running work-stealing pool can be resized only on JDK 19 and later; this needs a restart"
                            : "cannot change while the pool runs; this needs a restart");
        }
    }

    private PoolSettings resolve(int defaultSize) {
        given.values().removeIf(UNSET::equals);
        given.forEach(this::checkType);
        PoolType type = valueOf(TYPE, PoolType.class);
        ThreadKind threads = valueOf(THREADS, ThreadKind.class);
        checkKind(type, threads);

        int most = threads == ThreadKind.VIRTUAL ? MAX_VIRTUAL_THREADS : MAX_PLATFORM_THREADS;
        checkRange(MAX_SIZE, 1, most);
        checkRange(CORE_SIZE, 0, most);
        checkRange(PoolSetting.MAX_ACTIVE_PER_GROUP, 1, most);
        checkRange(QUEUE_CAPACITY, 0, MAX_QUEUED);
        int core = get(CORE_SIZE, get(MAX_SIZE, defaultSize));
        int max = get(MAX_SIZE, Math.max(core, 1));
        if (core > max) {
            throw invalid(CORE_SIZE, "must be from 0 to max-size, which is " + max);
        }

        String prefix = get(THREAD_NAME_PREFIX, pool + "-");
        if (prefix.isBlank() || prefix.chars().anyMatch(Character::isISOControl)) {
            throw invalid(THREAD_NAME_PREFIX, "must be visible text on one line");
        }
        given.forEach(this::checkDuration);

        Map<PoolSetting, @Nullable Object> values = new EnumMap<>(PoolSetting.class);
        for (PoolSetting setting : PoolSetting.values()) {
            values.put(setting, given.getOrDefault(setting, setting.defaultValue()));
        }
        values.put(CORE_SIZE, CORE_SIZE.appliesTo(type, threads) ? core : 0);
        values.put(MAX_SIZE, max);
        values.put(THREAD_NAME_PREFIX, prefix);
        values.put(FAIR_BY, fairBy());
        values.put(TASKS, taskRules());
        if (type == PoolType.SCHEDULED) {
            // Timers that are not yet due take slots too, but are no backlog.
            values.put(QUEUE_CAPACITY, get(QUEUE_CAPACITY, 100_000));
        }
        if (!GROWTH.appliesTo(type, threads)) {
            values.put(GROWTH, Growth.THREADS_FIRST);
        }
        return new SettingValues(
                values,
                SIZES.stream().filter(size -> !given.containsKey(size)).collect(Collectors.toUnmodifiableSet()));
    }

    /** Accepts any case and spacing, except in the MDC's key. */
    private String fairBy() {
        String[] parts = valueOf(FAIR_BY, String.class).split(":", 2);
        String kind = parts[0].replaceAll("[-_\\s]", "").toLowerCase(Locale.ROOT);
        if (parts.length == 1 && kind.matches("none|taskname|user")) {
            return kind.equals("taskname") ? "task-name" : kind;
        }
        if (parts.length == 2 && kind.equals("mdc") && !parts[1].isBlank()) {
            return "mdc:" + parts[1].strip();
        }
        throw invalid(FAIR_BY, "must be none, task-name, user or mdc:<key>");
    }

    private Map<String, TaskRule> taskRules() {
        Map<String, TaskRule> rules = new TreeMap<>();
        get(TASKS, Map.of()).forEach((key, value) -> {
            if (!(key instanceof String name) || name.isBlank() || !(value instanceof TaskRule rule)) {
                throw invalid(TASKS, "must have a task's name for each rule");
            }
            if (rule.maxActive() != null && rule.maxActive() < 1) {
                throw new InvalidSettingException(
                        pool, TASKS, name, "its max-active of " + rule.maxActive() + " must be 1 or more");
            }
            if (!rule.equals(TaskRule.NONE)) {
                rules.put(name, rule);
            }
        });
        if (rules.size() > MAX_RULES) {
            throw new InvalidSettingException(pool, TASKS, rules.size() + " names", "must be at most " + MAX_RULES);
        }
        return Collections.unmodifiableMap(rules);
    }

    private void checkType(PoolSetting setting, @Nullable Object value) {
        if (value == null && !setting.isOptional()) {
            throw invalid(setting, "must have a value");
        }
        if (value != null && !setting.valueType().isInstance(value)) {
            throw invalid(setting, "must be of type " + setting.valueType().getSimpleName());
        }
    }

    private void checkKind(PoolType type, ThreadKind threads) {
        for (PoolSetting setting : given.keySet()) {
            boolean statesTheObvious = setting == THREADS && threads == ThreadKind.PLATFORM;
            if (!setting.appliesTo(type, threads) && !statesTheObvious) {
                boolean typeRulesItOut = !setting.appliesTo(type, ThreadKind.PLATFORM);
                String kind = typeRulesItOut ? "type: " + PoolSetting.spell(type) : "threads: virtual";
                throw invalid(setting, "does not apply to a pool with " + kind + whyNot(setting) + "; remove it");
            }
        }
        int jdk = Runtime.version().feature();
        if (threads == ThreadKind.VIRTUAL && jdk < 21) {
            throw invalid(THREADS, "virtual threads need JDK 21 or later, and this is JDK " + jdk);
        }
    }

    private static String whyNot(PoolSetting setting) {
        return setting == PoolSetting.ADAPTIVE
                ? ", whose threads run forked tasks that the pool can neither time nor limit"
                : "";
    }

    private void checkRange(PoolSetting setting, int least, int most) {
        if (given.get(setting) instanceof Integer value && (value < least || value > most)) {
            throw invalid(setting, "must be from " + least + " to " + most);
        }
    }

    private void checkDuration(PoolSetting setting, @Nullable Object value) {
        boolean mayBeZero = setting == KEEP_ALIVE && !valueOf(ALLOW_CORE_THREAD_TIMEOUT, Boolean.class);
        if (value instanceof Duration time
                && (time.isNegative() || (time.isZero() && !mayBeZero) || time.compareTo(LONGEST) > 0)) {
            throw invalid(
                    setting,
                    (mayBeZero ? "must be from 0 to " : "must be above 0 and at most ") + LONGEST.toDays() + " days");
        }
    }

    /** The given value, or else the key's default. */
    private <T> T valueOf(PoolSetting setting, Class<T> type) {
        return type.cast(Objects.requireNonNull(given.getOrDefault(setting, setting.defaultValue())));
    }

    @SuppressWarnings("unchecked") // checkType has seen every value.
    private <T> T get(PoolSetting setting, T fallback) {
        return (T) Objects.requireNonNullElse(given.get(setting), fallback);
    }

    private InvalidSettingException invalid(PoolSetting setting, String problem) {
        return new InvalidSettingException(pool, setting, given.get(setting), problem);
    }
}
