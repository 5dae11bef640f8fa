package dev.weir.autoconfigure.properties;

import dev.weir.PoolSetting;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The keys that there are, found in any letter case and with any separators, and advice for one that is mistyped. */
public final class Keys {

    static final String POOLS = "pools";
    static final String DEFAULTS = "defaults";
    static final String DEFAULT_POOL = "default-pool";
    static final String SHUTDOWN_TIMEOUT = "shutdown-timeout";
    static final String SHOW_DETAILS = "endpoint.show-details";
    static final String REJECTION_HANDLER = "rejection-handler";
    static final String THREAD_FACTORY = "thread-factory";
    static final String PROPAGATE_CONTEXT = "propagate-context";
    static final String TASK_DECORATORS = "task-decorators";

    private static final List<String> SETTINGS =
            Arrays.stream(PoolSetting.values()).map(PoolSetting::key).toList();

    static final List<String> AT_ROOT = List.of(DEFAULT_POOL, SHUTDOWN_TIMEOUT, SHOW_DETAILS);
    static final List<String> IN_POOL = Stream.concat(
                    SETTINGS.stream(), Stream.of(REJECTION_HANDLER, THREAD_FACTORY, PROPAGATE_CONTEXT, TASK_DECORATORS))
            .toList();

    private static final Function<String, Optional<String>> ROOT_INDEX = Spelling.index(AT_ROOT);
    private static final Function<String, Optional<String>> POOL_INDEX = Spelling.index(IN_POOL);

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
        String folded = Spelling.fold(text);
        return Arrays.stream(PoolSetting.values())
                .filter(setting -> Spelling.fold(setting.key()).equals(folded))
                .findFirst()
                .orElseThrow(() -> unknown(text, SETTINGS));
    }

    static Optional<String> atRoot(String text) {
        return ROOT_INDEX.apply(text);
    }

    static Optional<String> inPool(String text) {
        return POOL_INDEX.apply(text);
    }

    static boolean isPoolKey(String text) {
        return inPool(text).isPresent();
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
