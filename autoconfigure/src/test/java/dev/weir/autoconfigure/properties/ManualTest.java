package dev.weir.autoconfigure.properties;

import static dev.weir.autoconfigure.properties.Sources.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.PoolSetting;
import dev.weir.PoolSettings;
import dev.weir.PoolType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Keeps the manual and the IDE metadata in step with the keys that are read. */
class ManualTest {

    private static final Path DOCS = Path.of("../docs");
    private static final Pattern ROW = Pattern.compile("(?m)^\\| `([a-z.-]+)` \\| (.*?) \\| (.*?) \\| (.*) \\|$");
    private static final PoolSettings DEFAULTS = PoolSettings.of("a", pool -> {});

    private record Row(String defaultValue, String live, String meaning) {}

    @Test
    void theManualListsExactlyTheKeysThatAreRead() throws IOException {
        assertThat(rows().keySet())
                .containsExactlyInAnyOrderElementsOf(Stream.concat(
                                PropertyPath.POOL_KEYS.stream(),
                                PropertyPath.ROOT_KEYS.stream().map(key -> "weir." + key))
                        .toList());
        assertThat(rows().get("weir.shutdown-timeout").defaultValue())
                .isEqualTo("`" + SettingText.format(read().properties().shutdownTimeout()) + "`");
    }

    @ParameterizedTest
    @EnumSource
    void theManualDescribesTheKeyTruly(PoolSetting setting) throws IOException {
        Row row = rows().get(setting.key());

        assertThat(row.live()).isEqualTo(setting.isLive(PoolType.STANDARD) ? "yes" : "no");
        if (hasFixedDefault(setting)) {
            assertThat(row.defaultValue()).isEqualTo("`" + SettingText.format(setting.valueIn(DEFAULTS)) + "`");
        }
        if (setting.valueType().isEnum()) {
            for (Object choice : setting.valueType().getEnumConstants()) {
                assertThat(row.meaning()).contains("`" + SettingText.format(choice) + "`");
            }
        }
    }

    @Test
    void theMetadataHasEveryKeyWithItsDescriptionAndDefault() throws IOException {
        Map<String, JsonNode> described = new LinkedHashMap<>();
        JsonMapper.shared()
                .readTree(Files.readString(Path.of("target/classes/META-INF/spring-configuration-metadata.json")))
                .get("properties")
                .forEach(property -> described.put(property.get("name").asString(), property));
        described.keySet().removeIf(name -> !name.startsWith("weir."));

        assertThat(described.keySet())
                .containsExactlyInAnyOrderElementsOf(Stream.of(
                                Stream.of("pools", "notifications"),
                                PropertyPath.ROOT_KEYS.stream(),
                                PropertyPath.POOL_KEYS.stream().map(key -> "defaults." + key))
                        .flatMap(keys -> keys.map(key -> "weir." + key))
                        .toList());
        assertThat(described.values()).allMatch(property -> property.has("description"));
        assertThat(described.get("weir.pools").get("type").asString()).contains(WeirProperties.Pool.class.getName());
        assertThat(PoolSetting.values()).allSatisfy(setting -> {
            assertThat(described).containsKey("weir.defaults." + setting.key());
            if (hasFixedDefault(setting) && !setting.isOptional() && setting != PoolSetting.TASKS) {
                assertThat(described
                                .get("weir.defaults." + setting.key())
                                .get("description")
                                .asString())
                        .contains("Defaults to " + SettingText.format(setting.valueIn(DEFAULTS)));
            }
        });
    }

    private static boolean hasFixedDefault(PoolSetting setting) {
        return !List.of(PoolSetting.CORE_SIZE, PoolSetting.MAX_SIZE, PoolSetting.THREAD_NAME_PREFIX)
                .contains(setting);
    }

    private static Map<String, Row> rows() throws IOException {
        Map<String, Row> rows = new LinkedHashMap<>();
        ROW.matcher(Files.readString(DOCS.resolve("configuration.md")))
                .results()
                .forEach(row -> rows.put(row.group(1), new Row(row.group(2), row.group(3), row.group(4))));
        return rows;
    }
}
