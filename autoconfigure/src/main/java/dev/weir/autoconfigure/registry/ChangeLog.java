package dev.weir.autoconfigure.registry;

import static java.util.stream.Collectors.joining;

import dev.weir.PoolSetting;
import dev.weir.autoconfigure.properties.SettingText;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The record of who changed which pool, under one logger so that it can be kept apart. */
public final class ChangeLog {

    private static final Logger log = LoggerFactory.getLogger(ChangeLog.class);

    private ChangeLog() {}

    /** Logs the keys that differ, if any do. */
    public static void log(
            String pool,
            String who,
            Function<PoolSetting, @Nullable Object> before,
            Function<PoolSetting, @Nullable Object> after) {
        String differences = Arrays.stream(PoolSetting.values())
                .filter(key -> !Objects.equals(before.apply(key), after.apply(key)))
                .map(key -> key.key() + " " + SettingText.format(before.apply(key)) + " -> "
                        + SettingText.format(after.apply(key)))
                .collect(joining(", "));
        if (!differences.isEmpty()) {
            log.info("Pool '{}' changed by {}: {}", pool, who.replaceAll("\\p{Cc}|\\R", "?"), differences);
        }
    }
}
