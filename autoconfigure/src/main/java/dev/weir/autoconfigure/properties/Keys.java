package dev.weir.autoconfigure.properties;

import dev.weir.PoolSetting;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.springframework.core.ResolvableType;

/** The keys that there are, found in any letter case and with any separators, and advice for one that is mistyped. */
public final class Keys {

    /** The keys of each properties record, with those of the records inside it, by their folded names. */
    private static final ClassValue<Map<String, Key>> BY_RECORD = new ClassValue<>() {
        @Override
        protected Map<String, Key> computeValue(Class<?> record) {
            List<Key> keys = new ArrayList<>();
            for (RecordComponent component : record.getRecordComponents()) {
                String name = Spelling.hyphenated(component.getName());
                keys.add(new Key(name, ResolvableType.forType(component.getGenericType())));
                if (component.getType().isRecord()) {
                    get(component.getType())
                            .values()
                            .forEach(key -> keys.add(new Key(name + "." + key.name(), key.type())));
                }
            }
            Map<String, Key> byFold = new LinkedHashMap<>();
            keys.forEach(key -> byFold.put(Spelling.fold(key.name()), key));
            return byFold;
        }
    };

    static final List<String> IN_POOL = BY_RECORD.get(WeirProperties.Pool.class).values().stream()
            .map(Key::name)
            .toList();
    static final List<String> AT_ROOT = BY_RECORD.get(WeirProperties.class).values().stream()
            .filter(key -> !key.isHeading() && !key.name().startsWith("defaults."))
            .map(Key::name)
            .toList();
    static final Map<String, PoolSetting> SETTINGS =
            Arrays.stream(PoolSetting.values()).collect(Collectors.toMap(PoolSetting::key, setting -> setting));

    /** What the JDK, Spring and dynamic-tp call our keys. These are pointed out, not accepted. */
    private static final Map<String, PoolSetting> OTHER_NAMES = Map.ofEntries(
            Map.entry("core", PoolSetting.CORE_SIZE),
            Map.entry("corepoolsize", PoolSetting.CORE_SIZE),
            Map.entry("minsize", PoolSetting.CORE_SIZE),
            Map.entry("max", PoolSetting.MAX_SIZE),
            Map.entry("size", PoolSetting.MAX_SIZE),
            Map.entry("poolsize", PoolSetting.MAX_SIZE),
            Map.entry("maxpoolsize", PoolSetting.MAX_SIZE),
            Map.entry("maximumpoolsize", PoolSetting.MAX_SIZE),
            Map.entry("maxthreads", PoolSetting.MAX_SIZE),
            Map.entry("parallelism", PoolSetting.MAX_SIZE),
            Map.entry("concurrencylimit", PoolSetting.MAX_SIZE),
            Map.entry("keepalivetime", PoolSetting.KEEP_ALIVE),
            Map.entry("keepaliveseconds", PoolSetting.KEEP_ALIVE),
            Map.entry("queue", PoolSetting.QUEUE_CAPACITY),
            Map.entry("queuesize", PoolSetting.QUEUE_CAPACITY),
            Map.entry("capacity", PoolSetting.QUEUE_CAPACITY),
            Map.entry("rejectedexecutionhandler", PoolSetting.REJECTION_POLICY),
            Map.entry("rejectedhandlertype", PoolSetting.REJECTION_POLICY),
            Map.entry("prestartallcorethreads", PoolSetting.PRESTART));

    private Keys() {}

    /**
     * The setting with this key.
     *
     * @throws IllegalArgumentException if there is none; the message suggests the nearest
     */
    public static PoolSetting setting(String text) {
        return in(WeirProperties.Pool.class, text)
                .map(key -> SETTINGS.get(key.name()))
                .orElseThrow(() -> unknown(
                        text, IN_POOL.stream().filter(SETTINGS::containsKey).toList()));
    }

    static Optional<Key> in(Class<?> record, String text) {
        return Optional.ofNullable(BY_RECORD.get(record).get(Spelling.fold(text)));
    }

    static boolean isPoolKey(String text) {
        return in(WeirProperties.Pool.class, text).isPresent();
    }

    static Optional<String> likelyMeant(String text, List<String> keys) {
        return Optional.ofNullable(OTHER_NAMES.get(Spelling.fold(text)))
                .map(PoolSetting::key)
                .filter(keys::contains)
                .or(() -> Spelling.nearest(text, keys));
    }

    static IllegalArgumentException unknown(String text, List<String> keys) {
        String advice = likelyMeant(text, keys)
                .map(key -> "did you mean " + key + "?")
                .orElseGet(() -> "the keys are " + String.join(", ", keys));
        return new IllegalArgumentException("unknown key " + Spelling.quote(text) + "; " + advice);
    }
}
